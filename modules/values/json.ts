import { str } from './text.ts';
import { type Dict, Float, isDict, PythonObject, type Value } from './value.ts';

/** Plain data, as modules and the API server's objects use it. A `bigint` is an integer beyond 2^53. */
export type Json = null | boolean | number | bigint | string | Json[] | JsonObject;
export type JsonObject = { [key: string]: Json | undefined };

// JavaScript lists keys such as "443" first. This remembers the order in which they were written.
const keyOrders = new WeakMap<object, string[]>();

export function isJsonObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && Object.getPrototypeOf(value) === Object.prototype;
}

/** Plain data to Python's values. Values may be mixed in; an `undefined` property is left out. */
export function toValue(data: unknown): Value {
  if (typeof data === 'number') return Number.isSafeInteger(data) ? data : new Float(data);
  if (typeof data === 'string' || typeof data === 'boolean' || typeof data === 'bigint') return data;
  if (typeof data !== 'object' || data === null) return null;
  if (Array.isArray(data)) return data.map(toValue);
  return isDict(data) || data instanceof Float || data instanceof PythonObject ? data : toDict(data);
}

export function toDict(data: object): Dict {
  const dict: Dict = new Map();
  for (const [key, item] of orderedEntries(data)) if (item !== undefined) dict.set(key, toValue(item));
  return dict;
}

/** Python's values to plain data. `1.0` becomes `1`, and keys become text as in Python's JSON. */
export function toJson(value: Value): Json {
  if (typeof value !== 'object' || value === null) return value;
  if (value instanceof Float) return value.value;
  if (Array.isArray(value)) return value.map(toJson);
  return isDict(value) ? toJsonObject(value) : toJson(value.serialize());
}

export function toJsonObject(dict: Dict): JsonObject {
  const entries = Array.from(dict, ([key, item]): [string, Json] => [jsonKey(key), toJson(item)]);
  const object = Object.fromEntries(entries);
  const keys = entries.map(([key]) => key);
  if (keys.some(startsWithDigit)) keyOrders.set(object, keys);
  return object;
}

/** `Object.entries`, in the order in which the keys were written. */
function orderedEntries<Item>(object: Readonly<Record<string, Item>>): [string, Item][];
function orderedEntries(object: object): [string, unknown][];
function orderedEntries(object: object): [string, unknown][] {
  const entries = Object.entries(object);
  const order = keyOrders.get(object);
  if (!order) return entries;
  const ranks = new Map(order.map((key, rank) => [key, rank]));
  return entries.sort(([a], [b]) => (ranks.get(a) ?? order.length) - (ranks.get(b) ?? order.length));
}

export function jsonKey(key: Value): string {
  return key === null || typeof key === 'boolean' ? String(key) : str(key);
}

function startsWithDigit(key: string): boolean {
  return key < ':' && key >= '0';
}
