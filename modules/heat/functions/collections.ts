import { equals, keyIn, numericValue } from '../../values/equality.ts';
import { InputError } from '../../values/errors.ts';
import { repr } from '../../values/text.ts';
import { type Dict, isDict, isTruthy, type Value } from '../../values/value.ts';
import type { Scope } from '../scope.ts';
import { asArguments, asList, asMap, asRecord, asText } from '../shapes.ts';

export function listConcat(args: Value): Value[] {
  return asList(args, 'the argument').flatMap((list) => asList(list ?? [], 'each item'));
}

export function listConcatUnique(args: Value): Value[] {
  const firsts = new Map<string, Value>();
  for (const item of listConcat(args)) {
    const key = identity(item);
    if (!firsts.has(key)) firsts.set(key, item);
  }
  return [...firsts.values()];
}

export function filter(args: Value): Value {
  const [values = null, list = null] = asArguments(args, '[values, list]', 2);
  if (!isTruthy(list)) return list;
  const unwanted = new Set(isTruthy(values) ? asList(values, 'the values').map(identity) : []);
  return asList(list, 'what is filtered').filter((item) => !unwanted.has(identity(item)));
}

export function contains(args: Value): boolean {
  const [value = null, holder] = asArguments(args, '[value, list]', 2);
  if (typeof holder === 'string') return holder.includes(asText(value, 'what is sought in a string'));
  return asList(holder, 'the second argument').some((item) => equals(item, value));
}

export function mapMerge(args: Value): Dict {
  return new Map(asList(args, 'the argument').flatMap((map) => [...asMap(map ?? new Map(), 'each item')]));
}

export function mapReplace(args: Value, { quote }: Scope): Dict {
  const [given, replacements] = asArguments(args, '[map, {keys: map, values: map}]', 2);
  const input = asMap(given ?? new Map(), 'the first argument');
  const changes = asRecord(replacements ?? new Map(), 'the second argument', ['keys', 'values']);
  const keys = asMap(changes.get('keys') ?? new Map(), 'keys');
  const values = asMap(changes.get('values') ?? new Map(), 'values');
  const output: Dict = new Map();
  for (const [key, value] of input) {
    const renamed = keys.get(key) ?? key;
    if (isDict(renamed) || Array.isArray(renamed)) throw new InputError('a new key must not be a list or map');
    if (renamed !== key && (input.has(renamed) || output.has(renamed))) {
      throw new InputError(`the new key ${quote(renamed)} collides with another`);
    }
    const replaced = values.get(keyIn(values, value));
    output.set(renamed, replaced === undefined ? value : replaced);
  }
  return output;
}

/** The same text for values that Python finds equal. */
function identity(value: Value): string {
  if (Array.isArray(value)) return `[${value.map(identity)}]`;
  if (isDict(value)) return `{${[...value].map(identity).sort()}}`;
  return String(numericValue(value) ?? repr(value));
}
