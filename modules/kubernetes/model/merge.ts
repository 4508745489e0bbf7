import { isJsonObject, type Json, type JsonObject } from '../../values/json.ts';
import { keysOf } from './compare.ts';
import { own } from './object.ts';
import { isStoredAs } from './quantity.ts';
import type { ResourceType } from './resource-type.ts';
import { type Shape, shapeBelow, shapeOf } from './shapes.ts';

/** What sets one way of merging apart. manners.ts has them all. */
export interface Manner {
  list(live: Json[], stated: Json[], position: Position, last: Json[]): Json[];
  /** The part of a stored map that the stated one is merged into. All of it, unless given. */
  base?(live: JsonObject, stated: JsonObject, position: Position): JsonObject;
}

/** Where a value sits, which decides how it merges. */
export interface Position {
  readonly shape: Shape | undefined;
  /** Kubernetes itself serves the kind. Any other may be a CRD's, which has no merge keys and no quantities. */
  readonly typed: boolean;
  readonly manner: Manner;
}

export function rootOf(type: Pick<ResourceType, 'group' | 'kind'>, manner: Manner): Position {
  return { shape: shapeOf(type), typed: /^(?:\w*|admissionregistration\.k8s\.io)$/.test(type.group), manner };
}

export function below({ shape, typed, manner }: Position, key: string): Position {
  return { shape: shapeBelow(shape, key), typed, manner };
}

/**
 * `live` with `stated` merged in, before the server adds its defaults. Null removes a field.
 * With `last`, the definition that was applied before, what has been dropped since is removed.
 */
export function mergeObject(live: JsonObject, stated: JsonObject, position: Position, last?: JsonObject): JsonObject {
  const entries = keysOf(live, stated).map((key): [string, Json | undefined] => {
    const stored = own(live, key);
    const wanted = own(stated, key);
    const previous = own(last, key);
    if (wanted !== undefined) return [key, mergeValue(stored, wanted, below(position, key), previous)];
    if (previous === undefined || previous === null) return [key, stored];
    const inner = below(position, key);
    return [key, inner.shape?.shared && isJsonObject(stored) ? mergeValue(stored, {}, inner, previous) : undefined];
  });
  return Object.fromEntries(entries.filter((entry) => entry[1] !== undefined));
}

export function mergeValue(live: Json | undefined, stated: Json, position: Position, last?: Json): Json | undefined {
  // A custom kind stores the empty keys that it was created with, and they are as good as absent.
  if (stated === null) return live === null ? null : undefined;
  const { shape, typed, manner } = position;
  if (Array.isArray(stated)) {
    return Array.isArray(live) ? manner.list(live, stated, position, Array.isArray(last) ? last : []) : stated;
  }
  if (!isJsonObject(stated)) return typed && shape?.quantity && isStoredAs(stated, live) ? live : stated;
  const stored = isJsonObject(live) ? live : {};
  const base = manner.base?.(stored, stated, position) ?? stored;
  return mergeObject(base, stated, position, isJsonObject(last) ? last : undefined);
}

export function mergeKeyAt({ shape, typed }: Position): string | undefined {
  return typed ? shape?.mergeKey : undefined;
}
