import { keysOf, same } from '../../modules/kubernetes/model/compare.ts';
import { own } from '../../modules/kubernetes/model/object.ts';
import { isStoredAs } from '../../modules/kubernetes/model/quantity.ts';
import { isJsonObject, type Json, type JsonObject } from '../../modules/values/json.ts';

// Comparisons of an object's versions, field by field.

type Field = Json | undefined;

/** The keys down to a field. An item of a list is `[ITS NAME]`. */
export type Path = readonly string[];

/** Maps whose entries have nothing to do with each other, so that one may stay while the rest goes. */
const FREE = new Set(['labels', 'annotations', 'finalizers', 'data', 'binaryData']);
/** What tells the items of a list apart, the first that all have and none share. */
const IDENTITIES = [['name'], ['mountPath'], ['containerPort', 'protocol'], ['port', 'protocol'], ['key'], ['type']];

/** `live` without the change from `before` to `after`. A field that has moved on since stays, and is given to `stays`. */
export function reverted(
  live: Field,
  before: Field,
  after: Field,
  stays: (path: Path) => void,
  path: Path = [],
): Field {
  if (same(before, after) || same(live, before)) return live;
  if (same(live, after)) return before;
  const isFree = FREE.has(path.at(-1) ?? '');
  const parts = isFree || (live && before && after) ? membersOf([live, before, after], path) : undefined;
  const [now, old, written] = parts ?? [];
  if (!now || !old || !written) {
    stays(path);
    return live;
  }
  const isList = [live, before, after].some(Array.isArray);
  const entries = (isList ? orderOf(now, old, written) : keysOf(now, old)).flatMap((key): [string, Json][] => {
    const value = reverted(own(now, key), own(old, key), own(written, key), stays, [...path, key]);
    return value === undefined ? [] : [[key, value]];
  });
  if (entries.length === 0 && before === undefined) return undefined;
  return isList ? entries.map(([, value]) => value) : Object.fromEntries(entries);
}

/** The fields in which two versions differ. */
export function differences(before: Field, after: Field, path: Path = []): Path[] {
  if (same(before, after)) return [];
  const isFree = FREE.has(path.at(-1) ?? '');
  const [old, now] = (isFree || (before && after) ? membersOf([before, after], path) : undefined) ?? [];
  if (!old || !now) return [path];
  return keysOf(old, now).flatMap((key) => differences(own(old, key), own(now, key), [...path, key]));
}

/** Whether `live` could be what the server made of `stated`, which adds defaults and leaves empty values out. */
export function agrees(live: Field, stated: Field): boolean {
  if (stated === undefined || stated === null) return true;
  if (Array.isArray(stated)) {
    // Admission may add items.
    return stated.every((item) => Array.isArray(live) && live.some((stored) => agrees(stored, item)));
  }
  if (isJsonObject(stated)) return Object.keys(stated).every((key) => agrees(own(live, key), stated[key]));
  return live === stated || (live === undefined ? !stated : isStoredAs(stated, live));
}

/**
 * What a write whose answer was lost made of `before`: each field that it meant to change, if `live` shows that change.
 * With `drops`, it may also have removed fields that `wanted` still has, as a server-side apply does.
 */
export function landed(before: Field, wanted: Field, live: Field, drops: boolean): Field {
  if (same(before, live) || (!drops && same(before, wanted))) return before;
  if (isJsonObject(before) && isJsonObject(wanted) && isJsonObject(live)) {
    const keys = keysOf(before, wanted);
    return Object.fromEntries(
      keys.map((key) => [key, landed(own(before, key), own(wanted, key), own(live, key), drops)]),
    );
  }
  if (drops && (live === undefined || (Array.isArray(live) && !agrees(live, before)))) return live;
  const isOurs = wanted === undefined ? live === undefined : !same(before, wanted) && agrees(live, wanted);
  return isOurs ? live : before;
}

/** `spec.containers[web].image` */
export function describePath(path: Path): string {
  return path.map((key, at) => (at === 0 || key.startsWith('[') ? key : `.${key}`)).join('');
}

/** Each version as a map, a list by its items' identities. Nothing unless all can be seen so. */
function membersOf(versions: readonly Field[], path: Path): JsonObject[] | undefined {
  const present = versions.filter((version) => version !== undefined);
  if (present.every(isJsonObject)) return versions.map((version) => (isJsonObject(version) ? version : {}));
  if (!present.every(Array.isArray)) return undefined;
  const lists = versions.map((version) => (Array.isArray(version) ? version : []));
  for (const keys of path.at(-1) === 'finalizers' ? [[]] : IDENTITIES) {
    const identify = (item: Json): string =>
      `[${
        keys
          .map((key) => own(item, key))
          .filter(Boolean)
          .join('/') || item
      }]`;
    const maps = lists.map((items) => Object.fromEntries(items.map((item) => [identify(item), item])));
    const fits = (items: Json[], at: number): boolean =>
      Object.keys(maps[at] ?? {}).length === items.length && items.every((item) => !keys[0] || own(item, keys[0]));
    if (lists.every(fits)) return maps;
  }
  return undefined;
}

/** The earlier order of a list, unless someone has rearranged it since. */
function orderOf(live: JsonObject, before: JsonObject, after: JsonObject): string[] {
  const shared = (one: JsonObject, other: JsonObject): string[] => Object.keys(one).filter((key) => key in other);
  return same(shared(live, after), shared(after, live)) ? keysOf(before, live) : keysOf(live, before);
}
