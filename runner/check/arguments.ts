import { argumentNames, coerceArguments } from '../../modules/sdk/arguments.ts';
import { exclusionProblems, requirementProblems } from '../../modules/sdk/rules.ts';
import type { ArgumentSchema } from '../../modules/sdk/schema.ts';
import { didYouMean } from '../../modules/sdk/suggest.ts';
import { messageOf } from '../../modules/values/errors.ts';
import type { Place } from '../../modules/values/place.ts';
import { str } from '../../modules/values/text.ts';
import { type Dict, isDict, type Value } from '../../modules/values/value.ts';
import { placeOf, placeOfKey, placeOfValue } from '../../modules/values/yaml/places.ts';
import type { Problem } from '../execute/events.ts';
import { Deferred, TemplateText } from '../template/authored.ts';

/** Whether a value is known only when the task runs. */
export function isDynamic(value: Value): boolean {
  return value instanceof TemplateText || value instanceof Deferred;
}

/** What the schema would refuse whatever the templates give. Unless `complete`, more arguments may come from elsewhere. */
export function argumentProblems(
  schema: ArgumentSchema,
  args: Dict,
  owner: string,
  fallback: Place | undefined,
  complete: boolean,
): Problem[] {
  const names = argumentNames(schema);
  const problems: Problem[] = [];
  const literal = new Map<string, unknown>();
  const possible = new Map<string, unknown>();
  for (const [key, value] of args) {
    const name = names.get(str(key));
    const property = name === undefined ? undefined : schema.properties?.[name];
    if (name === undefined || !property) {
      if (schema.additionalProperties !== false) continue;
      const message = `${owner} has no argument '${str(key)}'.${didYouMean(str(key), names.keys())}`;
      problems.push({ message, place: placeOfKey(args, key) ?? fallback });
    } else if (isDynamic(value)) {
      possible.set(name, value);
    } else if (value !== null) {
      problems.push(...valueProblems(name, property, value, placeOfValue(args, key) ?? fallback));
      literal.set(name, value);
      possible.set(name, value);
    }
  }
  for (const [name, property] of Object.entries(schema.properties ?? {})) {
    if (!possible.has(name) && (property.default !== undefined || property['x-env']))
      possible.set(name, property.default);
  }
  // A template may give `omit`, so it counts neither towards a conflict nor as one of a pair.
  const rules = {
    ...schema,
    'x-required-together':
      schema['x-required-together']?.filter((group) => group.some((name) => literal.has(name))) ?? [],
  };
  const broken = [...exclusionProblems(schema, literal), ...(complete ? requirementProblems(rules, possible) : [])];
  return [
    ...problems,
    ...broken.map((message) => ({ message: `${owner}: ${message}`, place: placeOf(args) ?? fallback })),
  ];
}

const SILENT = { name: '', env: {}, warn: (): void => undefined, hide: (): void => undefined };

function valueProblems(name: string, schema: ArgumentSchema, value: Value, place: Place | undefined): Problem[] {
  if (isDynamic(value)) return [];
  const { items } = schema;
  if (schema.properties && isDict(value)) return argumentProblems(schema, value, name, place, true);
  if (items && Array.isArray(value))
    return value.flatMap((item, index) => valueProblems(name, items, item, placeOfValue(value, index) ?? place));
  if (
    (isDict(value) || Array.isArray(value)) &&
    (schema.type === undefined || schema.type === (isDict(value) ? 'object' : 'array'))
  )
    return [];
  let coerced: unknown;
  try {
    coerced = coerceArguments({ properties: { [name]: schema } }, new Map([[name, value]]), SILENT)[name];
  } catch (error) {
    return [{ message: messageOf(error), place }];
  }
  const choices = (schema.enum ?? items?.enum)?.map(String);
  const wrong =
    choices &&
    [coerced]
      .flat()
      .map(String)
      .find((choice) => !choices.includes(choice));
  if (!choices || wrong === undefined) return [];
  return [
    {
      message: `value of ${name} must be one of: ${choices.join(', ')}, got: ${wrong}.${didYouMean(wrong, choices)}`,
      place,
    },
  ];
}
