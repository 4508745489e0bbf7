import { InputError } from '../values/errors.ts';
import { toJson, toValue } from '../values/json.ts';
import { str } from '../values/text.ts';
import { type Dict, isDict, typeName, type Value } from '../values/value.ts';
import { COERCIONS } from './coerce.ts';
import { expandPath } from './paths.ts';
import { exclusionProblems, requirementProblems } from './rules.ts';
import type { ArgumentSchema, ModuleSchema } from './schema.ts';
import { didYouMean } from './suggest.ts';

export interface ArgumentContext {
  /** The module's name, for messages. */
  readonly name: string;
  readonly env: Readonly<Record<string, string | undefined>>;
  warn(message: string): void;
  hide(secret: string): void;
}

/** Applies aliases, environment fallbacks, coercion, defaults and the rules between arguments. */
export function coerceArguments(
  schema: ArgumentSchema,
  raw: Dict,
  context: ArgumentContext,
  parent = '',
): Record<string, unknown> {
  const { names, fallbacks } = indexOf(schema);
  const given = new Map<string, Value>();
  const unknown = new Map<string, Value>();
  for (const [key, value] of raw) {
    const name = names.get(str(key));
    if (name === undefined) unknown.set(str(key), value);
    else if (value !== null || isEmptyText(schema, name)) {
      if (given.has(name)) context.warn(`Both option ${parent}${name} and an alias of it are set.`);
      if (!given.has(name) || key !== name) given.set(name, value);
    }
  }
  for (const [name, property] of fallbacks) {
    const fromEnv = property['x-env']?.map((variable) => context.env[variable]).find(Boolean);
    if (fromEnv !== undefined && !given.has(name)) given.set(name, fromEnv);
  }
  for (const [name, value] of given) if (schema.properties?.[name]?.['x-no-log']) hideAll(value, context);
  if (unknown.size > 0 && schema.additionalProperties === false) {
    throw new InputError(unsupportedMessage(schema, [...unknown.keys()], context.name, parent));
  }
  refuse(exclusionProblems(schema, given), parent);
  for (const [name, property] of fallbacks) {
    if (!given.has(name) && property.default !== undefined) given.set(name, toValue(property.default));
  }
  const coerced: Record<string, unknown> = Object.fromEntries([...unknown].map(([key, item]) => [key, toJson(item)]));
  for (const [name, value] of given) {
    coerced[name] = coerceValue(schema.properties?.[name] ?? {}, value, context, parent + name);
  }
  refuse(requirementProblems(schema, new Map(Object.entries(coerced))), parent);
  return coerced;
}

/** Each name and alias of a schema's arguments, with the argument's own name. */
export function argumentNames(schema: ArgumentSchema): ReadonlyMap<string, string> {
  return indexOf(schema).names;
}

/** In a module that Ansible has, a null is empty text where a text is required. In a builtin it also hides a default. */
function isEmptyText(schema: Partial<ModuleSchema>, name: string): boolean {
  const { type, default: fallback, enum: choices } = schema.properties?.[name] ?? {};
  const collections = schema['x-collections'];
  // An empty namespace would stand for the default one.
  if (type !== 'string' || choices || !collections || name === 'namespace') return false;
  return fallback === undefined ? (schema.required ?? []).includes(name) : collections.includes('ansible.builtin');
}

function coerceValue(schema: ArgumentSchema, raw: Value, context: ArgumentContext, path: string): unknown {
  let value = raw;
  if (typeof schema.type === 'string') {
    const { name, convert } = COERCIONS[schema.type];
    const converted = convert(raw);
    if (converted === undefined) {
      throw new InputError(`argument '${path}' is of type ${typeName(raw)} and we were unable to convert to ${name}`);
    }
    value = typeof raw === 'boolean' && schema.type === 'string' ? choiceFor(raw, schema) : converted;
  }
  // Text may have become a list or dict, whose parts are secret too.
  if (schema['x-no-log'] && value !== raw) hideAll(value, context);
  if (schema['x-exact']) return value;
  if (schema['x-path'] && typeof value === 'string') return expandPath(value, context.env);
  if (schema.properties && isDict(value)) return coerceArguments(schema, value, context, `${path}.`);
  const { items } = schema;
  if (items && Array.isArray(value)) return value.map((item) => coerceValue(items, item, context, path));
  return toJson(value);
}

/** YAML reads an unquoted `yes` as a boolean, though the choice that was meant is text. */
function choiceFor(flag: boolean, schema: ArgumentSchema): string {
  const meant = schema.enum?.filter((choice) => COERCIONS.boolean.convert(toValue(choice)) === flag);
  return meant?.length === 1 ? String(meant[0]) : str(flag);
}

function hideAll(value: Value, context: ArgumentContext): void {
  if (Array.isArray(value) || isDict(value)) for (const item of value.values()) hideAll(item, context);
  else if (value !== null && typeof value !== 'boolean') context.hide(str(value));
}

function refuse(problems: readonly string[], parent: string): void {
  if (problems[0]) throw new InputError(problems[0] + (parent && ` found in ${parent.slice(0, -1)}`));
}

function unsupportedMessage(schema: ArgumentSchema, unknown: string[], module: string, parent: string): string {
  const { names } = indexOf(schema);
  const own = [...new Set(names.values())].sort();
  const aliases = [...names.keys()].filter((name) => names.get(name) !== name).sort();
  const listed = unknown.toSorted().map((name) => parent + name);
  return (
    `Unsupported parameters for (${module}) module: ${listed.join(', ')}.` +
    unknown.map((name) => didYouMean(name, names.keys())).join('') +
    ` Supported parameters include: ${own.join(', ')}${aliases.length > 0 ? ` (${aliases.join(', ')})` : ''}.`
  );
}

interface SchemaIndex {
  readonly names: ReadonlyMap<string, string>;
  /** The arguments that have a default or an environment variable. */
  readonly fallbacks: readonly (readonly [string, ArgumentSchema])[];
}

const indexes = new WeakMap<ArgumentSchema, SchemaIndex>();

function indexOf(schema: ArgumentSchema): SchemaIndex {
  let index = indexes.get(schema);
  if (!index) {
    const properties = Object.entries(schema.properties ?? {});
    index = {
      names: new Map(
        properties.flatMap(([name, property]) =>
          [name, ...(property['x-aliases'] ?? [])].map((alias): [string, string] => [alias, name]),
        ),
      ),
      fallbacks: properties.filter(([, property]) => property.default !== undefined || property['x-env']),
    };
    indexes.set(schema, index);
  }
  return index;
}
