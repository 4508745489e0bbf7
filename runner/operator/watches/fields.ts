import { didYouMean } from '../../../modules/sdk/suggest.ts';
import { InputError } from '../../../modules/values/errors.ts';
import { type JsonObject, jsonKey, toJsonObject } from '../../../modules/values/json.ts';
import type { Place } from '../../../modules/values/place.ts';
import { str } from '../../../modules/values/text.ts';
import { type Dict, isDict, typeName, type Value } from '../../../modules/values/value.ts';
import { placeOf, placeOfKey, placeOfValue } from '../../../modules/values/yaml/places.ts';
import type { Warn } from '../../playbook/files.ts';

/** One mapping of a watches file. As in Go, a key matches in any case, and `null` is no value. */
export class Fields {
  private readonly asked = new Set<string>();

  constructor(private readonly dict: Dict) {}

  /** Where a key's value is, or the mapping itself. */
  place(name?: string): Place | undefined {
    return name === undefined ? placeOf(this.dict) : placeOfValue(this.dict, this.keyFor(name));
  }

  text(name: string): string {
    const value = this.get(name) ?? '';
    return isScalar(value) ? jsonKey(value) : this.refuse(name, 'text');
  }

  flag(name: string, fallback: boolean): boolean {
    const value = this.get(name) ?? fallback;
    return typeof value === 'boolean' ? value : this.refuse(name, 'true or false');
  }

  integer(name: string): number {
    const value = this.get(name) ?? 0;
    return typeof value === 'number' ? value : this.refuse(name, 'a whole number');
  }

  data(name: string): JsonObject {
    return toJsonObject(this.section(name)?.dict ?? new Map());
  }

  section(name: string): Fields | undefined {
    const value = this.get(name);
    if (value === undefined) return undefined;
    return isDict(value) ? new Fields(value) : this.refuse(name, 'a mapping');
  }

  sections(name: string): Fields[] {
    const value = this.get(name) ?? [];
    if (!Array.isArray(value) || !value.every(isDict)) return this.refuse(name, 'a list of mappings');
    return value.map((item) => new Fields(item));
  }

  texts(name: string): string[] {
    const value = this.get(name) ?? [];
    return Array.isArray(value) && value.every(isScalar) ? value.map(jsonKey) : this.refuse(name, 'a list of texts');
  }

  /** Warns of each key that nothing has asked for. */
  finish(warn: Warn): void {
    const known = new Set([...this.asked].map((name) => this.keyFor(name)));
    for (const key of this.dict.keys()) {
      if (known.has(key)) continue;
      warn(`the key '${str(key)}' is ignored.${didYouMean(str(key), this.asked)}`, placeOfKey(this.dict, key));
    }
  }

  private get(name: string): Exclude<Value, null> | undefined {
    this.asked.add(name);
    return this.dict.get(this.keyFor(name)) ?? undefined;
  }

  private keyFor(name: string): Value {
    if (this.dict.has(name)) return name;
    return [...this.dict.keys()].find((key) => str(key).toLowerCase() === name.toLowerCase()) ?? name;
  }

  private refuse(name: string, expected: string): never {
    throw new InputError(`${name} must be ${expected}, got ${typeName(this.get(name) ?? null)}`, this.place(name));
  }
}

function isScalar(value: Value): boolean {
  return !Array.isArray(value) && !isDict(value);
}
