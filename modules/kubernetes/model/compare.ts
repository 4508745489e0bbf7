import { isJsonObject, type Json, type JsonObject } from '../../values/json.ts';
import { own } from './object.ts';

/** Deep equality, in which the order of keys does not count and an `undefined` entry is no entry. */
export function same(left: Json | undefined, right: Json | undefined): boolean {
  if (left === right) return true;
  if (Array.isArray(left)) {
    return Array.isArray(right) && left.length === right.length && left.every((item, at) => same(item, right[at]));
  }
  if (!isJsonObject(left) || !isJsonObject(right)) return false;
  return (
    Object.keys(left).every((key) => same(left[key], own(right, key))) &&
    Object.keys(right).every((key) => right[key] === undefined || Object.hasOwn(left, key))
  );
}

/** Whether `whole` has all that `part` states. Lists match item by item, and null stands for absence. */
export function covers(whole: Json | undefined, part: Json | undefined): boolean {
  if (Array.isArray(part)) {
    return Array.isArray(whole) && whole.length === part.length && part.every((item, at) => covers(whole[at], item));
  }
  if (isJsonObject(part)) return Object.keys(part).every((key) => covers(own(whole, key), part[key]));
  return part === undefined || (whole ?? null) === part;
}

/** The JSON merge patch (RFC 7386) that turns one object into another. */
export function mergePatchBetween(before: JsonObject, after: JsonObject): JsonObject {
  return Object.fromEntries(
    keysOf(before, after).flatMap((key) => {
      const [old, now] = [own(before, key), own(after, key)];
      if (same(old, now)) return [];
      return [[key, isJsonObject(old) && isJsonObject(now) ? mergePatchBetween(old, now) : (now ?? null)]];
    }),
  );
}

export function keysOf(first: JsonObject, second: JsonObject): string[] {
  return Object.keys(first).concat(Object.keys(second).filter((key) => !Object.hasOwn(first, key)));
}

export function without(object: JsonObject, keys: readonly string[]): JsonObject {
  return Object.fromEntries(Object.entries(object).filter(([key]) => !keys.includes(key)));
}
