import { didYouMean } from '../sdk/suggest.ts';
import { readBoolean } from '../values/boolean.ts';
import { InputError } from '../values/errors.ts';
import { dumpJson } from '../values/json-dump.ts';
import { parseValue } from '../values/json-parse.ts';
import { repr, str } from '../values/text.ts';
import { type Dict, isDict, isTruthy, type Value } from '../values/value.ts';
import { readConstraint } from './constraints.ts';
import { at } from './location.ts';
import { asList, asRecord, asText, toNumber } from './shapes.ts';
import { RELEASE, type Version } from './versions.ts';

export const MASK = '******';

export interface Parameters {
  readonly values: Dict;
  /** The same, with asterisks for the hidden ones. */
  readonly shown: Dict;
  /** Every text and number within a hidden parameter. */
  readonly secrets: readonly string[];
}

export interface ParameterSources {
  readonly given: Dict;
  /** These may name parameters that the template lacks. */
  readonly defaults: Dict;
  readonly version: Version;
  warn(message: string): void;
}

const KEYS = ['type', 'label', 'description', 'default', 'hidden', 'constraints', 'immutable', 'schema'];
const PSEUDO_PARAMETERS: readonly Value[] = ['OS::stack_name', 'OS::stack_id', 'OS::project_id'];

/** Each gives `undefined` for a value that is not of its type. */
const TYPES = new Map<string, (value: Value) => Value | undefined>([
  ['string', str],
  ['number', toNumber],
  ['boolean', (value) => readBoolean(str(value))],
  ['comma_delimited_list', toList],
  ['json', (value) => (value === '' ? '' : parseValue(typeof value === 'string' ? value : dumpJson(value)))],
]);

/** Gives each declared parameter its value, converted and checked. */
export function readParameters(declared: Dict, sources: ParameterSources): Parameters {
  const values: Dict = new Map();
  for (const [name, value] of sources.given) {
    if (declared.has(name)) continue;
    if (!PSEUDO_PARAMETERS.includes(name)) {
      const hint = didYouMean(str(name), [...declared.keys()].map(str));
      throw new InputError(`parameters.${str(name)}: the template does not declare this parameter.${hint}`);
    }
    values.set(name, str(value));
  }
  const shown: Dict = new Map(values);
  const hiddenValues: Value[] = [];
  for (const [name, definition] of declared) {
    at(`parameters.${str(name)}`, () => {
      const schema = asRecord(definition, 'a parameter', sources.version < RELEASE.queens ? KEYS : [...KEYS, 'tags']);
      const hidden = isTruthy(schema.get('hidden') ?? null);
      const value = readParameter(name, schema, hidden, sources);
      values.set(name, value);
      shown.set(name, hidden ? MASK : value);
      if (hidden) hiddenValues.push(value);
    });
  }
  return { values, shown, secrets: leavesOf(hiddenValues) };
}

function readParameter(name: Value, schema: Dict, hidden: boolean, sources: ParameterSources): Value {
  const type = asText(schema.get('type'), 'type');
  const convert = TYPES.get(type);
  if (!convert) throw new InputError(`type must be one of ${[...TYPES.keys()].join(', ')}, not '${type}'`);
  const warn = (message: string): void => sources.warn(`parameters.${str(name)}: ${message}`);
  const constraints = asList(schema.get('constraints') ?? [], 'constraints').map((constraint) =>
    readConstraint(constraint, { type, convert, hidden, version: sources.version, warn }),
  );
  const check = (raw: Value, origin: string): Value => {
    const subject = hidden ? origin : `${origin} ${repr(raw)}`;
    const value = convert(raw);
    if (value === undefined) throw new InputError(`${subject} is not a ${type}`);
    const problem = constraints.map((problemWith) => problemWith(value)).find(Boolean);
    if (problem) throw new InputError(`${subject} is not valid: ${problem}`);
    return value;
  };
  const fallback = sources.defaults.get(name) ?? schema.get('default') ?? null;
  const given = sources.given.get(name) ?? null;
  if (given === null && fallback === null) throw new InputError('no value was given, and there is no default');
  if (given === null) return check(fallback, 'the default');
  // Heat checks a scalar default even when it is not used.
  if (fallback !== null && constraints.length > 0 && convert !== toList && type !== 'json')
    check(fallback, 'the default');
  return check(given, 'the value');
}

function toList(value: Value): Value | undefined {
  if (Array.isArray(value)) return value.map(str);
  if (typeof value !== 'string') return undefined;
  return value === '' ? [] : value.split(',');
}

function leavesOf(value: Value): string[] {
  if (isDict(value)) return leavesOf([...value]);
  if (Array.isArray(value)) return value.flatMap(leavesOf);
  return value === null || value === '' || typeof value === 'boolean' ? [] : [str(value)];
}
