import { didYouMean } from '../../../modules/sdk/suggest.ts';
import type { Json } from '../../../modules/values/json.ts';
import type { Place } from '../../../modules/values/place.ts';
import { str } from '../../../modules/values/text.ts';
import { isDict, typeName, type Value } from '../../../modules/values/value.ts';
import { placeOfKey, placeOfValue } from '../../../modules/values/yaml/places.ts';
import type { Problem } from '../../execute/events.ts';
import { looksLikeTemplate } from '../../template/authored.ts';
import { isDynamic } from '../arguments.ts';
import { hasHole } from './documents.ts';

/** The part of OpenAPI v3 that says what a field may hold. */
export interface FieldSchema {
  readonly $ref?: string;
  readonly type?: string | readonly string[];
  readonly properties?: Readonly<Record<string, FieldSchema>>;
  readonly additionalProperties?: FieldSchema | boolean;
  readonly items?: FieldSchema;
  readonly enum?: readonly Json[];
  readonly 'x-kubernetes-preserve-unknown-fields'?: boolean;
  readonly 'x-kubernetes-embedded-resource'?: boolean;
}

export type Types = Readonly<Record<string, FieldSchema>>;

/** Python's name for each type of value, as JSON has it. A date is sent as text. */
const JSON_TYPES = new Map([
  ['dict', ['object']],
  ['list', ['array']],
  ['bool', ['boolean']],
  ['int', ['integer', 'number']],
  ['float', ['number']],
]);
const WORDS = new Map(
  Object.entries({
    object: 'a mapping',
    array: 'a list',
    string: 'text',
    boolean: 'true or false',
    integer: 'a whole number',
    number: 'a number',
  }),
);

/** The unknown fields and wrong values among what is literal. Nothing is required, since a definition may be a patch. */
export function fieldProblems(
  value: Value,
  given: FieldSchema,
  types: Types,
  path: string,
  place: Place | undefined,
): Problem[] {
  if (value === null || isDynamic(value)) return [];
  const schema = given.$ref ? { ...types[given.$ref], ...given } : given;
  const expected = [schema.type ?? []].flat();
  const actual = JSON_TYPES.get(typeName(value)) ?? ['string'];
  if (expected.length > 0 && !expected.some((type) => actual.includes(type))) {
    const advice = expected.includes('string') && !isDict(value) && !Array.isArray(value) ? ' Put it in quotes.' : '';
    const wanted = expected.map((type) => WORDS.get(type)).join(' or ');
    return [{ message: `${path} must be ${wanted}, not ${WORDS.get(actual[0] ?? '')}.${advice}`, place }];
  }
  const { items, enum: choices } = schema;
  if (Array.isArray(value)) {
    return value.flatMap((item, at) =>
      fieldProblems(item, items ?? {}, types, `${path}[${at}]`, placeOfValue(value, at)),
    );
  }
  if (typeof value === 'string' && value !== '' && choices && !choices.includes(value)) {
    const names = choices.map(String);
    return [{ message: `${path} must be one of: ${names.join(', ')}.${didYouMean(value, names)}`, place }];
  }
  if (!isDict(value)) return [];
  return [...value].flatMap(([key, item]) => {
    const name = str(key);
    // A key that starts with `$` is an instruction to a strategic merge.
    if (name.startsWith('$') || looksLikeTemplate(name) || hasHole(name)) return [];
    const field = fieldOf(schema, name);
    if (field) return fieldProblems(item, field, types, path ? `${path}.${name}` : name, placeOfValue(value, key));
    const hint = didYouMean(name, Object.keys(schema.properties ?? {}));
    return [{ message: `${path || 'the object'} has no field '${name}'.${hint}`, place: placeOfKey(value, key) }];
  });
}

function fieldOf(schema: FieldSchema, name: string): FieldSchema | undefined {
  const { properties, additionalProperties: others } = schema;
  if (schema['x-kubernetes-embedded-resource'] && ['apiVersion', 'kind', 'metadata'].includes(name)) return {};
  if (properties && Object.hasOwn(properties, name)) return properties[name];
  if (typeof others === 'object') return others;
  return !properties || others || schema['x-kubernetes-preserve-unknown-fields'] ? {} : undefined;
}
