import { isJsonObject, type Json, type JsonObject } from '../../values/json.ts';
import { same, without } from './compare.ts';
import { BOOKKEEPING } from './content.ts';
import { hideFields } from './hidden-fields.ts';
import { maskChange } from './mask.ts';
import { type KubeObject, own } from './object.ts';
import type { ResourceType } from './resource-type.ts';

/** What happened to one object, or in check mode what would. */
export interface Outcome {
  readonly changed: boolean;
  /** Nothing if it did not exist. */
  readonly before: KubeObject | undefined;
  /** Nothing if it does not exist, or was deleted. */
  readonly after: KubeObject | undefined;
}

/** The outcome for an object that exists afterwards. */
export interface Stored extends Outcome {
  readonly after: KubeObject;
}

export function unchanged(live: KubeObject): Stored {
  return { changed: false, before: live, after: live };
}

/** Whether a write altered the object. A status that it could not set is a controller's doing. */
export function differs(before: KubeObject, after: KubeObject, type: ResourceType, subresource?: string): boolean {
  const ignored = !subresource && type.subresources.includes('status') ? ['status'] : [];
  return !same(without(shown(before), ignored), without(shown(after), ignored));
}

/** The fields that differ, as `--diff` shows them, with Secret data masked. Empty when nothing changed. */
export function diffOf({ changed, before, after }: Outcome, hiddenFields: readonly string[] = []): JsonObject {
  if (!changed) return {};
  const [old, now] = maskChange(before ? shown(before) : {}, after ? shown(after) : {});
  const [left, right] = [hideFields(old, hiddenFields), hideFields(now, hiddenFields)];
  return { before: differing(left, right), after: differing(right, left) };
}

function shown(object: KubeObject): JsonObject {
  return { ...object, metadata: without(object.metadata, BOOKKEEPING) };
}

function differing(side: JsonObject, other: JsonObject): JsonObject {
  return Object.fromEntries(
    Object.keys(side).flatMap((key): [string, Json][] => {
      const [mine, theirs] = [own(side, key), own(other, key)];
      if (mine === undefined || same(mine, theirs)) return [];
      if (Array.isArray(mine) && Array.isArray(theirs)) return [[key, differingItems(mine, theirs)]];
      return [[key, isJsonObject(mine) && isJsonObject(theirs) ? differing(mine, theirs) : mine]];
    }),
  );
}

/** Of lists with the same named items, such as containers, only what differs. Any other list is shown whole. */
function differingItems(side: Json[], other: Json[]): Json[] {
  const [mine, theirs] = [side, other].map((items) => items.map((item) => own(item, 'name') ?? null));
  if (mine?.includes(null) || !same(mine, theirs)) return side;
  return side.flatMap((item, at) => {
    const counterpart = other[at];
    if (!isJsonObject(item) || !isJsonObject(counterpart) || same(item, counterpart)) return [];
    return [{ name: item.name, ...differing(item, counterpart) }];
  });
}
