import { numericValue } from '../../../../modules/values/equality.ts';
import { InputError } from '../../../../modules/values/errors.ts';
import { dumpJson } from '../../../../modules/values/json-dump.ts';
import { str } from '../../../../modules/values/text.ts';
import { Float, isDict, typeName, type Value } from '../../../../modules/values/value.ts';
import { add, divide, negate } from '../../operators/arithmetic.ts';
import { compare, sorted } from '../../operators/compare.ts';
import { readFloat, readInt, truncate } from '../../operators/numbers.ts';
import { contains, iterate, length, slice } from '../../operators/sequence.ts';
import { defined } from '../../undefined.ts';

export type Query = (value: Value) => Value;

/** The types of the parameters, with `...` after one that repeats. An `&expression` argument comes as `key`. */
type Definition = readonly [parameters: string, apply: (args: [Value, Value, ...Value[]], key: Query) => Value];

const SORTABLE = 'array-number|array-string';

const FUNCTIONS: Readonly<Record<string, Definition>> = {
  abs: ['number', ([number]) => (compare(number, 0) < 0 ? negate(number) : number)],
  avg: ['array-number', ([list]) => (length(list) === 0 ? null : divide(sum(list), length(list)))],
  ceil: ['number', ([number]) => rounded(number, Math.ceil)],
  contains: ['array|string any', ([whole, part]) => contains(whole, part)],
  ends_with: ['string string', ([text, end]) => str(text).endsWith(str(end))],
  floor: ['number', ([number]) => rounded(number, Math.floor)],
  join: ['string array-string', ([glue, list]) => iterate(list).join(str(glue))],
  keys: ['object', ([dict]) => [...iterate(dict)]],
  length: ['string|array|object', ([value]) => length(value)],
  map: ['expref array', ([, list], key) => iterate(list).map(key)],
  max: [SORTABLE, ([list]) => sorted(iterate(list), undefined, true)[0] ?? null],
  max_by: ['array expref', ([list], key) => sortedBy(list, key, true)[0] ?? null],
  merge: ['object...', (dicts) => new Map(dicts.flatMap((dict) => (isDict(dict) ? [...dict] : [])))],
  min: [SORTABLE, ([list]) => sorted(iterate(list))[0] ?? null],
  min_by: ['array expref', ([list], key) => sortedBy(list, key)[0] ?? null],
  not_null: ['any...', (values) => values.find((value) => value !== null) ?? null],
  reverse: ['array|string', ([value]) => slice(value, null, null, -1)],
  sort: [SORTABLE, ([list]) => sorted(iterate(list))],
  sort_by: ['array expref', ([list], key) => sortedBy(list, key)],
  starts_with: ['string string', ([text, start]) => str(text).startsWith(str(start))],
  sum: ['array-number', ([list]) => sum(list)],
  to_array: ['any', ([value]) => (Array.isArray(value) ? value : [value])],
  to_number: ['any', ([value]) => toNumber(value)],
  to_string: ['any', ([value]) => (typeof value === 'string' ? value : dumpJson(value, { separators: [',', ':'] }))],
  type: ['any', ([value]) => typeOf(value)],
  values: ['object', ([dict]) => (isDict(dict) ? [...dict.values()] : null)],
};

export function callFunction(name: string, args: (Value | Query)[]): Value {
  const definition = Object.hasOwn(FUNCTIONS, name) ? FUNCTIONS[name] : undefined;
  if (!definition) throw new InputError(`Unknown function: ${name}()`);
  const [parameters, apply] = definition;
  const types = parameters.replace('...', '').split(' ');
  if (args.length < types.length || (args.length > types.length && !parameters.endsWith('...'))) {
    throw new InputError(`Expected ${types.length} arguments for function ${name}(), received ${args.length}`);
  }
  args.forEach((arg, index) => {
    const expected = (types[index] ?? types[0] ?? '').split('|');
    if (expected.some((type) => isOfType(arg, type))) return;
    throw new InputError(`In function ${name}(), invalid type: expected ${expected.join(' or ')}, got ${typeOf(arg)}`);
  });
  const [first = null, second = null, ...more] = args.map((arg) => (typeof arg === 'function' ? null : arg));
  return apply([first, second, ...more], args.find((arg) => typeof arg === 'function') ?? ((value) => value));
}

export function typeOf(value: Value | Query): string {
  if (typeof value === 'function') return 'expref';
  if (value === null) return 'null';
  if (typeof value === 'string' || typeof value === 'boolean') return typeof value;
  if (Array.isArray(value)) return 'array';
  if (isDict(value)) return 'object';
  return numericValue(value) === undefined ? typeName(defined(value)) : 'number';
}

function isOfType(value: Value | Query, type: string): boolean {
  if (type === 'any') return typeof value !== 'function';
  const [outer, inner] = type.split('-');
  if (inner === undefined) return typeOf(value) === outer;
  return Array.isArray(value) && value.every((item) => typeOf(item) === inner);
}

function sortedBy(list: Value, key: Query, reverse = false): Value[] {
  const keys = iterate(list).map(key);
  if (SORTABLE.split('|').some((type) => isOfType(keys, type))) return sorted(iterate(list), key, reverse);
  throw new InputError('invalid type: the keys to sort by must be all numbers or all strings');
}

function sum(list: Value): Value {
  return iterate(list).reduce((total, item) => add(total, item), 0);
}

function rounded(number: Value, round: (value: number) => number): Value {
  return number instanceof Float ? truncate(round(number.value)) : number;
}

function toNumber(value: Value): Value {
  if (typeof value !== 'string') return typeOf(value) === 'number' ? value : null;
  const number = readFloat(value);
  return readInt(value) ?? (number === undefined ? null : new Float(number));
}
