import { isJsonObject, type Json } from '../../values/json.ts';
import { below, mergeKeyAt, type Position } from './merge.ts';
import { own } from './object.ts';

/** Whether a patch touches a list in which two items share their merge key, which the server cannot tell apart. */
export function repeatsMergeKey(live: Json | undefined, patch: Json | undefined, position: Position): boolean {
  if (isJsonObject(patch)) {
    return Object.keys(patch).some((key) => repeatsMergeKey(own(live, key), patch[key], below(position, key)));
  }
  const key = Array.isArray(patch) ? mergeKeyAt(position) : undefined;
  if (!Array.isArray(patch) || key === undefined) return false;
  const stored = Array.isArray(live) ? live : [];
  const keyOf = (item: Json): Json => own(item, key) ?? item;
  return (
    [stored, patch].some((items) => new Set(items.map(keyOf)).size < items.length) ||
    patch.some((item) =>
      repeatsMergeKey(
        stored.find((other) => keyOf(other) === keyOf(item)),
        item,
        position,
      ),
    )
  );
}

/** Whether a patch has instructions such as `$patch: delete`, which only the server carries out. */
export function hasDirective(patch: Json | undefined): boolean {
  if (Array.isArray(patch)) return patch.some(hasDirective);
  return isJsonObject(patch) && Object.keys(patch).some((key) => key.startsWith('$') || hasDirective(patch[key]));
}
