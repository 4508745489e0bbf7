import { isJsonObject, type Json, type JsonObject } from '../../values/json.ts';
import type { ResourceType } from '../client/discovery.ts';
import { own } from '../client/object.ts';
import { keysOf } from './compare.ts';
import { isStoredAs } from './quantity.ts';

/** Where a value sits, which decides how it merges. */
export interface Position {
  /** The kind, then the keys down to the value. */
  readonly path: string;
  /** The kind is one whose lists and quantities the tables below describe. */
  readonly known: boolean;
  /** Lists with a merge key merge item by item. Otherwise every list is replaced. */
  readonly strategic: boolean;
}

const KNOWN_GROUPS = new Set(['', 'apps', 'batch', 'admissionregistration.k8s.io']);

// The `patchMergeKey` of each list, from the Kubernetes API reference. Any other list is replaced whole.
const MERGE_KEYS: readonly (readonly [RegExp, string])[] = [
  [/\.spec\.(?:containers|initContainers|volumes|imagePullSecrets|schedulingGates|resourceClaims)$/, 'name'],
  [/ontainers\.env$|^ServiceAccount\.secrets$|Configuration\.webhooks$/, 'name'],
  [/ontainers\.ports$/, 'containerPort'],
  [/ontainers\.volumeMounts$/, 'mountPath'],
  [/ontainers\.volumeDevices$/, 'devicePath'],
  [/^Service\.spec\.ports$/, 'port'],
  [/\.spec\.hostAliases$/, 'ip'],
  [/\.metadata\.ownerReferences$/, 'uid'],
  [/\.metadata\.finalizers$/, 'the text itself'],
];
const QUANTITY_FIELD = /\.resources\.(?:limits|requests)\.|^ResourceQuota\.spec\.hard\.|\.emptyDir\.sizeLimit$/;
/** Maps that many hands write to. Dropping one from a definition removes only the keys that it had. */
const SHARED_MAP = /\.metadata\.(?:labels|annotations)$|^\w+\.(?:data|binaryData)$/;

export function rootOf({ kind, group }: ResourceType, strategic: boolean): Position {
  return { path: kind, known: KNOWN_GROUPS.has(group), strategic };
}

export function below(position: Position, key: string): Position {
  return { ...position, path: `${position.path}.${key}` };
}

/**
 * `live` with `desired` merged in as a patch would, before the server adds its defaults.
 * With `last`, the definition that was applied before, what has been dropped since is removed.
 */
export function mergeObject(live: JsonObject, desired: JsonObject, position: Position, last?: JsonObject): JsonObject {
  const entries = keysOf(live, desired).map((key): [string, Json | undefined] => {
    const stored = own(live, key);
    const wanted = own(desired, key);
    const previous = own(last, key);
    if (wanted !== undefined) return [key, mergeValue(stored, wanted, below(position, key), previous)];
    if (previous === undefined || previous === null) return [key, stored];
    const inner = below(position, key);
    return [key, SHARED_MAP.test(inner.path) ? mergeValue(stored, {}, inner, previous) : undefined];
  });
  return Object.fromEntries(entries.filter((entry) => entry[1] !== undefined));
}

export function mergeValue(live: Json | undefined, desired: Json, position: Position, last?: Json): Json | undefined {
  if (desired === null) return undefined;
  if (Array.isArray(desired)) return Array.isArray(live) ? mergeList(live, desired, position, last) : desired;
  if (!isJsonObject(desired)) {
    return position.known && desired !== live && QUANTITY_FIELD.test(position.path) && isStoredAs(desired, live)
      ? live
      : desired;
  }
  // The only map that a strategic merge replaces.
  const replaced = position.strategic && position.path === 'PodDisruptionBudget.spec.selector';
  return mergeObject(
    isJsonObject(live) && !replaced ? live : {},
    desired,
    position,
    isJsonObject(last) ? last : undefined,
  );
}

export function mergeKeyAt({ path, known, strategic }: Position): string | undefined {
  return known && strategic ? MERGE_KEYS.find(([pattern]) => pattern.test(path))?.[1] : undefined;
}

function mergeList(live: Json[], desired: Json[], position: Position, last: Json | undefined): Json[] {
  const key = mergeKeyAt(position);
  if (key === undefined) return desired;
  const [stored, wanted] = [byIdentity(live, key), byIdentity(desired, key)];
  const previous = byIdentity(Array.isArray(last) ? last : [], key);
  const merged = Array.from(
    wanted,
    ([identity, item]) => mergeValue(stored.get(identity), item, position, previous.get(identity)) ?? null,
  );
  // The definition's items take their places in its order, and other people's items stay where they are.
  let next = 0;
  const kept = [...stored].flatMap(([identity, item]) => {
    if (wanted.has(identity)) return merged.slice(next, ++next);
    return previous.has(identity) ? [] : [item];
  });
  return [...kept, ...merged.slice(next)];
}

/** A port is known by its protocol too, though the server's merge key leaves that out. Repeats are numbered. */
function byIdentity(items: readonly Json[], key: string): Map<string, Json> {
  const found = new Map<string, Json>();
  for (const item of items) {
    let identity = typeof item === 'string' ? item : `${own(item, key)}/${own(item, 'protocol') ?? 'TCP'}`;
    while (found.has(identity)) identity += '+';
    found.set(identity, item);
  }
  return found;
}
