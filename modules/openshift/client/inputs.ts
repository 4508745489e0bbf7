import { readFileSync, rmSync } from 'node:fs';
import { resolve } from 'node:path';
import { objectAt } from '../../kubernetes/model/object.ts';
import { codecFor } from '../../sdk/files/encoding.ts';
import type { ModuleContext } from '../../sdk/module.ts';
import { InputError, messageOf } from '../../values/errors.ts';
import { type JsonObject, jsonKey } from '../../values/json.ts';
import { dumpJson } from '../../values/json-dump.ts';
import { str } from '../../values/text.ts';
import { type Dict, isDict, type Value } from '../../values/value.ts';

/** A value for a field that takes only text. A dict or list becomes JSON. */
export function textOf(value: Value): string {
  if (value === null) return '';
  return Array.isArray(value) || isDict(value) ? dumpJson(value) : str(value);
}

/** As `textOf`, for a field that takes any bytes, such as those that `b64decode` gives. */
export function bytesOf(value: Value): Buffer {
  return codecFor('utf8').encode(textOf(value));
}

export function textsOf(dict: Dict | undefined): Record<string, string> | undefined {
  return dict && Object.fromEntries(Array.from(dict, ([key, value]) => [jsonKey(key), textOf(value)]));
}

export function readInput(path: string, { cwd }: ModuleContext): Buffer {
  try {
    return readFileSync(resolve(cwd, path));
  } catch (error) {
    throw new InputError(`Cannot read ${path}: ${messageOf(error)}`);
  }
}

/** For `delete_after`. */
export function deleteInputs(paths: readonly string[], { cwd, checkMode }: ModuleContext): void {
  if (!checkMode) for (const path of paths) rmSync(resolve(cwd, path), { force: true });
}

/** The entries as an object. A key that comes twice would lose one of its values. */
export function uniqueEntries<Item>(entries: readonly (readonly [string, Item])[]): Record<string, Item> {
  const seen = new Set<string>();
  for (const [key] of entries) {
    if (seen.has(key)) throw new InputError(`The key '${key}' is given twice`);
    seen.add(key);
  }
  return Object.fromEntries(entries);
}

/** A Secret's values as text. */
export function decodedData(secret: JsonObject): Record<string, string> {
  const entries = Object.entries(objectAt(secret, 'data'));
  return Object.fromEntries(entries.map(([key, value]) => [key, Buffer.from(String(value), 'base64').toString()]));
}
