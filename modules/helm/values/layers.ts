import { own } from '../../kubernetes/model/object.ts';
import { isJsonObject, type Json, type JsonObject } from '../../values/json.ts';
import type { Path } from './assignments.ts';

/** One values file over another, as helm lays them: maps merge, and anything else replaces, null too. */
export function layOver(below: JsonObject, above: JsonObject): JsonObject {
  const entries = Object.entries(above).map(([key, value]) => {
    const old = own(below, key);
    return [key, isJsonObject(old) && isJsonObject(value) ? layOver(old, value) : value];
  });
  return { ...below, ...Object.fromEntries(entries) };
}

/** A copy with a value at a path, which starts with a key. A list grows with nulls. */
export function assign(root: JsonObject, [key, ...rest]: Path, value: Json): JsonObject {
  return { ...root, [String(key)]: within(own(root, String(key)), rest, value) };
}

function within(owner: Json | undefined, path: Path, value: Json): Json {
  const [step, ...rest] = path;
  if (step === undefined) return value;
  if (typeof step === 'string') return assign(isJsonObject(owner) ? owner : {}, path, value);
  const list = Array.isArray(owner) ? owner : [];
  const item = within(list[step], rest, value);
  return Array.from({ length: Math.max(list.length, step + 1) }, (_, at) => (at === step ? item : (list[at] ?? null)));
}

/** When helm reuses values, a null removes a key in one revision and is stored in the next. */
export function withoutNulls(values: JsonObject): JsonObject {
  const entries = Object.entries(values).filter(([, value]) => value !== null);
  return Object.fromEntries(entries.map(([key, value]) => [key, isJsonObject(value) ? withoutNulls(value) : value]));
}
