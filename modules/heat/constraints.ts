import { equals, numericValue } from '../values/equality.ts';
import { InputError } from '../values/errors.ts';
import { compileRegex } from '../values/regex/index.ts';
import { repr, str } from '../values/text.ts';
import { type Dict, isDict, type Value } from '../values/value.ts';
import { asList, asRecord, asText, toIndex, toNumber } from './shapes.ts';
import { RELEASE, type Version } from './versions.ts';

/** The parameter that a constraint is on. */
export interface Constrained {
  readonly type: string;
  readonly hidden: boolean;
  readonly version: Version;
  convert(value: Value): Value | undefined;
  warn(message: string): void;
}

/** Says what is wrong with a converted value, if anything, without quoting it. */
export type Constraint = (value: Value) => string | undefined;

interface Kind {
  readonly types: readonly string[];
  read(rule: Value, parameter: Constrained): Constraint;
}

const ALL_BUT_JSON = ['string', 'number', 'boolean', 'comma_delimited_list'];

const KINDS: Readonly<Record<string, Kind>> = {
  range: { types: ['number'], read: (rule) => bounds(rule, 'range', 'it', (value) => Number(numericValue(value))) },
  length: {
    types: ['string', 'comma_delimited_list', 'json'],
    read: (rule) => bounds(rule, 'length', 'its length', lengthOf),
  },
  modulo: { types: ['number'], read: modulo },
  allowed_values: { types: ALL_BUT_JSON, read: allowedValues },
  allowed_pattern: { types: ['string'], read: allowedPattern },
  custom_constraint: { types: ALL_BUT_JSON, read: custom },
};

export function readConstraint(definition: Value, parameter: Constrained): Constraint {
  const map = asRecord(definition, 'a constraint', ['description', ...Object.keys(KINDS)]);
  const [name, kind] = Object.entries(KINDS).find(([key]) => map.has(key)) ?? [];
  if (!name || !kind) throw new InputError(`a constraint needs one of ${Object.keys(KINDS).join(', ')}`);
  if (!kind.types.includes(parameter.type)) throw new InputError(`${name} does not apply to a ${parameter.type}`);
  const problemWith = kind.read(map.get(name) ?? null, parameter);
  return (value) => {
    const problem = problemWith(value);
    return problem && (str(map.get('description') ?? '') || problem);
  };
}

function bounds(rule: Value, name: string, subject: string, measure: (value: Value) => number): Constraint {
  const map = asRecord(rule, name, ['min', 'max']);
  const [min, max] = [boundOf(map, 'min'), boundOf(map, 'max')];
  if (min === undefined && max === undefined) throw new InputError(`${name} needs min or max`);
  return (value) => {
    if (min !== undefined && measure(value) < min) return `${subject} must be at least ${min}`;
    return max !== undefined && measure(value) > max ? `${subject} must be at most ${max}` : undefined;
  };
}

function boundOf(map: Dict, key: string): number | undefined {
  const given = map.get(key) ?? null;
  if (given === null) return undefined;
  const number = toNumber(given);
  if (number === undefined) throw new InputError(`${key} must be a number`);
  return Number(numericValue(number));
}

function lengthOf(value: Value): number {
  if (typeof value === 'string' || Array.isArray(value) || isDict(value)) return [...value].length;
  throw new InputError('length needs a string, a list or a map');
}

function modulo(rule: Value, { version }: Constrained): Constraint {
  if (version < RELEASE.ocata) throw new InputError(`modulo needs heat_template_version ${RELEASE.ocata}`);
  const map = asRecord(rule, 'modulo', ['step', 'offset']);
  const [step, offset] = [toIndex(map.get('step')), toIndex(map.get('offset'))];
  if (!step || offset === undefined || Math.abs(offset) >= Math.abs(step) || step * offset < 0) {
    throw new InputError('modulo needs an integer step, and a smaller offset of the same sign');
  }
  return (value) =>
    (Number(numericValue(value)) - offset) % step === 0 ? undefined : `it must be ${offset} plus a multiple of ${step}`;
}

function allowedValues(rule: Value, { convert, hidden }: Constrained): Constraint {
  const allowed = asList(rule, 'allowed_values');
  return (value) => {
    const fits = Array.isArray(value)
      ? value.every((item) => allowed.includes(item))
      : allowed.some((choice) => equals(convert(choice) ?? null, value));
    return fits ? undefined : `it must be one of ${hidden ? 'the allowed values' : repr(allowed)}`;
  };
}

function allowedPattern(rule: Value): Constraint {
  const pattern = compileRegex(asText(rule, 'allowed_pattern'));
  return (value) => (pattern.match(str(value))?.end === str(value).length ? undefined : `it must match ${str(rule)}`);
}

function custom(rule: Value, { warn }: Constrained): Constraint {
  warn(`the custom constraint ${str(rule)} was not checked.`);
  return () => undefined;
}
