import { codecFor } from '../../../modules/sdk/files/encoding.ts';
import { Bytes } from '../../../modules/values/bytes.ts';
import { numericValue } from '../../../modules/values/equality.ts';
import { InputError } from '../../../modules/values/errors.ts';
import { patiently } from '../../../modules/values/regex/patience.ts';
import { str } from '../../../modules/values/text.ts';
import { type Dict, isDict, isTruthy, typeName, type Value } from '../../../modules/values/value.ts';
import { withForced } from '../evaluate/forced.ts';
import { after, mapEach } from '../evaluate/pending.ts';
import { bare } from '../marked-text.ts';
import { integer } from '../operators/sequence.ts';
import type { Filter, Lookup } from '../plugins.ts';
import { defined } from '../undefined.ts';

export type Filters = Readonly<Record<string, Filter>>;

/** The error for a value of the wrong type. It names the type alone, since the value may be a secret. */
export function wrongType(demand: string, value: Value): InputError {
  return new InputError(`${demand}, got ${typeName(defined(value))} instead`);
}

export function textOf(value: Value, name = 'the input'): string {
  if (typeof value === 'string') return value;
  throw wrongType(`${name} must be a string`, value);
}

export function dictFrom(value: Value, demand: string): Dict {
  if (isDict(value)) return value;
  throw wrongType(demand, value);
}

export function listFrom(value: Value, demand: string): Value[] {
  if (Array.isArray(value)) return value;
  throw wrongType(demand, value);
}

export function numberFrom(value: Value, demand: string): number {
  const number = numericValue(value);
  if (number === undefined) throw wrongType(demand, value);
  return Number(number);
}

/** Any value as bytes: its text, unless it is bytes already. */
export function bytesOf(value: Value, encoding = 'utf-8'): Buffer {
  return value instanceof Bytes ? value.buffer : codecFor(encoding).encode(str(value));
}

/** Bytes as text. Those that are no character survive `bytesOf`. */
export function decodeText(bytes: Buffer, encoding = 'utf-8'): string {
  return codecFor(encoding).decode(bytes);
}

export function optionalInteger(value: Value): number | undefined {
  return value === null ? undefined : integer(value);
}

export function optionalFlag(value: Value): boolean | undefined {
  return value === null ? undefined : isTruthy(value);
}

/** The entry of a table that an argument names. */
export function choose<Entry>(table: Readonly<Record<string, Entry>>, key: Value, name: string): Entry {
  const entry = typeof key === 'string' && Object.hasOwn(table, key) ? table[key] : undefined;
  if (entry !== undefined) return entry;
  throw new InputError(`Invalid ${name} (${str(key)}). Must be one of '${Object.keys(table).join("', '")}'`);
}

/** Lets a plugin see what is undefined in its input and arguments. */
export function takingUndefined<Plugin extends Filter<unknown> | Lookup>(plugin: Plugin): Plugin {
  return Object.assign(plugin, { takesUndefined: true });
}

/** Lets filters or tests take lists and dicts with undefined members, which fail only if they are used. */
export function passingUndefined<Result>(
  table: Readonly<Record<string, Filter<Result>>>,
): Record<string, Filter<Result>> {
  const wrap = (plugin: Filter<Result>): Filter<Result> =>
    takingUndefined<Filter<Result>>((input, args, named, context) => {
      for (const value of named.values()) defined(value);
      return plugin(defined(input), args.map(defined), named, context);
    });
  return Object.fromEntries(Object.entries(table).map(([name, plugin]) => [name, plugin.lazy ? plugin : wrap(plugin)]));
}

/** Spares a filter or test the rendering of members that it never reads. */
export function lazily<Result>(plugin: Filter<Result>): Filter<Result> {
  return Object.assign(plugin, { lazy: true });
}

/** For a lazy plugin that passes a marked text on, or looks at its mark. */
export function keepingMarks<Result>(plugin: Filter<Result>): Filter<Result> {
  return Object.assign(plugin, { lazy: true, keepsMarks: true });
}

/** For a filter that only moves members about. It gets them rendered, with their marks, and perhaps undefined. */
export function movingMembers(filter: Filter): Filter {
  return keepingMarks((input, args, named, context) => {
    const { values } = context;
    return after(
      mapEach([input, ...args], (value) => values.forceHeld(bare(value), true)),
      ([first = null, ...rest]) =>
        withForced([], named, values, (_, options) => filter(first, rest, options, context), true),
    );
  });
}

export function passingInput(filter: Filter): Filter {
  return Object.assign(filter, { passesInput: true });
}

/** A filter or test whose code is loaded when a template first uses it. */
export function onDemand<Result>(load: () => Promise<Filter<Result>>): Filter<Result> {
  let loaded: Filter<Result> | undefined;
  return (...call) =>
    loaded
      ? loaded(...call)
      : load().then((plugin) => {
          loaded = plugin;
          return plugin(...call);
        });
}

/** The same plugins under the full names that a collection gives them. */
export function inCollection<Plugin>(collection: string, table: Record<string, Plugin>): Record<string, Plugin> {
  return Object.fromEntries(Object.entries(table).map(([name, plugin]) => [`${collection}.${name}`, plugin]));
}

/** For filters or tests that match a user's pattern, which may backtrack for long. */
export function matching<Result>(table: Readonly<Record<string, Filter<Result>>>): Record<string, Filter<Result>> {
  const wrap =
    (plugin: Filter<Result>): Filter<Result> =>
    (input, args, named, context) =>
      patiently<Result>(context.turns, () => plugin(input, args, named, context));
  return Object.fromEntries(Object.entries(table).map(([name, plugin]) => [name, wrap(plugin)]));
}
