/**
 * Python's values, which playbooks and templates are written against.
 *
 * An int is a `number` while it is a safe integer and a `bigint` beyond that. A float is always a `Float`,
 * so `1.0` is not `1`. A dict is a `Map`, which keeps insertion order for keys such as "443".
 */
export type Value = null | boolean | Int | Float | string | Value[] | Dict | PythonObject;
export type Int = number | bigint;
export type Dict = Map<Value, Value>;

export class Float {
  constructor(readonly value: number) {}
}

/** A list that prints with parentheses. Derived arrays (`map`, `slice`) are plain lists. */
export class Tuple extends Array<Value> {
  static override get [Symbol.species](): ArrayConstructor {
    return Array;
  }
}

/** What `range()` gives: a list to every filter, but not a value that a variable can hold. */
export class Range extends Array<Value> {
  /** As it prints: the start, the stop and a step other than 1. */
  bounds: readonly Value[] = [];

  static override get [Symbol.species](): ArrayConstructor {
    return Array;
  }
}

/** Every other kind of value: dates, bytes, unrendered templates, macros. */
export abstract class PythonObject {
  /** Python's name for the type, as `type_debug` gives it. */
  abstract readonly typeName: string;

  /** Python's `str()`. */
  abstract toString(): string;

  /** Python's `repr()`. */
  repr(): string {
    return this.toString();
  }

  /** What stands for this object in JSON. */
  serialize(): Value {
    return this.toString();
  }

  isTruthy(): boolean {
    return true;
  }

  equals(other: Value): boolean {
    return this === other;
  }
}

/** The deepest nesting of lists and dicts that any reader accepts. */
export const MAX_NESTING = 200;

export function isInt(value: unknown): value is Int {
  return typeof value === 'number' || typeof value === 'bigint';
}

export function isDict(value: unknown): value is Dict {
  return value instanceof Map;
}

export function tuple(items: Iterable<Value>): Tuple {
  return Tuple.from(items);
}

export function dictOf(entries: Readonly<Record<string, Value>>): Dict {
  return new Map(Object.entries(entries));
}

/** Gives an integer its one representation. */
export function narrowInt(value: bigint): Int {
  const small = Number(value);
  return Number.isSafeInteger(small) ? small : value;
}

export function typeName(value: Value): string {
  if (value === null) return 'NoneType';
  if (typeof value === 'string') return 'str';
  if (typeof value === 'boolean') return 'bool';
  if (isInt(value)) return 'int';
  if (value instanceof Float) return 'float';
  if (Array.isArray(value)) return value instanceof Tuple ? 'tuple' : value instanceof Range ? 'range' : 'list';
  return isDict(value) ? 'dict' : value.typeName;
}

export function isTruthy(value: Value): boolean {
  if (typeof value !== 'object' || value === null) return Boolean(value);
  if (value instanceof Float) return value.value !== 0;
  if (Array.isArray(value)) return value.length > 0;
  return isDict(value) ? value.size > 0 : value.isTruthy();
}

/** The dict under a key, or an empty one. */
export function dictAt(parent: Dict, key: Value): Dict {
  const value = parent.get(key);
  return isDict(value) ? value : new Map();
}
