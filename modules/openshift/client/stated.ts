import { own } from '../../kubernetes/client/object.ts';
import { keysOf, same } from '../../kubernetes/objects/compare.ts';
import { isJsonObject, type Json, type JsonObject } from '../../values/json.ts';

// Each pattern is matched against the kind and the keys down to a value.

/** The server adds nothing to these, so whatever a definition leaves out of them is to go. */
const WHOLE = /^(?:ConfigMap|Secret)\.(?:data|binaryData)$|^Service\.spec\.selector$|\.nodeSelector$|Role\.rules$/;
/** These hold one of several alternatives, so a merge of two that differ would be invalid. */
const ALTERNATIVES = /(?:[sS]trategy|Probe|\.lifecycle)$/;
/** Other tasks set parts of a container, such as its variables and mounts. */
const CONTAINERS = /\.(?:containers|initContainers)$/;
/** The cluster adds items of its own to these lists. */
const SHARED_LIST =
  /^ServiceAccount\.|^Pod\.spec\.(?:volumes|tolerations|imagePullSecrets|\w+\.volumeMounts)$|\.finalizers$/;

/**
 * `live` with all that a definition states. Fields that it does not mention stay, and null removes one.
 * A list gets the definition's items. Of these, one that differs is replaced, but a container is merged.
 */
export function withStated(live: JsonObject, stated: JsonObject, path: string): JsonObject {
  const entries = keysOf(live, stated).map((key): [string, Json | undefined] => [
    key,
    merge(own(live, key), own(stated, key), `${path}.${key}`),
  ]);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

function merge(live: Json | undefined, stated: Json | undefined, path: string): Json | undefined {
  if (stated === undefined || (stated === null && live === null)) return live;
  if (stated === null) return undefined;
  if (Array.isArray(stated)) return Array.isArray(live) && !WHOLE.test(path) ? mergeList(live, stated, path) : stated;
  if (!isJsonObject(stated)) return stated;
  const merged = withStated(isJsonObject(live) && !WHOLE.test(path) ? live : {}, stated, path);
  return ALTERNATIVES.test(path) && !same(live, merged) ? withStated({}, stated, path) : merged;
}

function mergeList(live: Json[], stated: Json[], path: string): Json[] {
  const holds = (item: Json | undefined, wanted: Json): boolean => same(item, merge(item, wanted, path));
  if (SHARED_LIST.test(path)) return [...live, ...stated.filter((wanted) => !live.some((item) => holds(item, wanted)))];
  return stated.map((wanted, at) => {
    if (!CONTAINERS.test(path)) return holds(live[at], wanted) ? (live[at] ?? null) : wanted;
    const namesake = live.find((item) => own(item, 'name') === own(wanted, 'name'));
    return merge(namesake, wanted, path) ?? null;
  });
}
