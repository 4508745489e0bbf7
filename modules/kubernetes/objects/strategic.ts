import { isJsonObject, type Json, type JsonObject } from '../../values/json.ts';
import { own } from '../client/object.ts';
import { below, mergeKeyAt, mergeValue, type Position } from './merge.ts';

/**
 * A strategic merge patch that is safe for one port on TCP and UDP. The server merges ports by number alone and
 * would fold the two into one, so such a list is merged here and sent as a replacement.
 */
export function strategicPatch(live: Json | undefined, desired: JsonObject, position: Position): JsonObject {
  return Object.fromEntries(
    Object.entries(desired).map(([key, value]) => [key, patchValue(own(live, key), value, below(position, key))]),
  );
}

function patchValue(live: Json | undefined, desired: Json | undefined, position: Position): Json | undefined {
  if (isJsonObject(desired)) return strategicPatch(live, desired, position);
  const key = mergeKeyAt(position);
  if (!Array.isArray(desired) || !Array.isArray(live) || key === undefined) return desired;
  if (desired.some((item) => own(item, '$patch') !== undefined)) return desired;
  if (position.path.endsWith('.ports') && (repeats(live, key) || repeats(desired, key))) {
    return [...[mergeValue(live, desired, position) ?? []].flat(), { $patch: 'replace' }];
  }
  const counterpart = (item: Json): Json | undefined => live.find((stored) => own(stored, key) === own(item, key));
  return desired.map((item) => patchValue(counterpart(item), item, position) ?? null);
}

function repeats(items: readonly Json[], key: string): boolean {
  return new Set(items.map((item) => own(item, key))).size < items.length;
}
