import { toValue } from '../../values/json.ts';
import { type Dict, isDict, type Value } from '../../values/value.ts';

/** The value at a path of keys, or `null`. */
export function dig(root: Value | undefined, ...keys: string[]): Value {
  return keys.reduce<Value>((value, key) => (isDict(value) ? (value.get(key) ?? null) : null), root ?? null);
}

/** The dict at a path of keys, if there is one. */
export function section(root: Value | undefined, ...keys: string[]): Dict | undefined {
  const found = dig(root, ...keys);
  return isDict(found) ? found : undefined;
}

/** Adds the facts that are not set yet. */
export function setDefaults(facts: Dict, defaults: Readonly<Record<string, unknown>>): void {
  for (const [name, value] of Object.entries(defaults)) {
    if (value !== undefined && !facts.has(name)) facts.set(name, toValue(value));
  }
}

/** A fact that holds several items. An INI file can only give them as one text, with commas. */
export function listOf(value: Value | undefined): Value[] {
  if (typeof value === 'string') return value.split(/[\s,]+/).filter(Boolean);
  return Array.isArray(value) ? value : [];
}
