import { own } from '../../kubernetes/client/object.ts';
import { keysOf, same } from '../../kubernetes/objects/compare.ts';
import { isJsonObject, type Json, type JsonObject } from '../../values/json.ts';

// Each pattern is matched against the kind and the keys down to a value.

/** The server adds nothing to these, so whatever a definition leaves out of them is to go. */
const WHOLE = /^(?:ConfigMap|Secret)\.(?:data|binaryData)$|^Service\.spec\.selector$|\.nodeSelector$|Role\.rules$/;
/** The cluster adds items of its own to these lists. */
const SHARED_LIST =
  /^ServiceAccount\.|^Pod\.spec\.(?:volumes|tolerations|imagePullSecrets|\w+\.volumeMounts)$|\.finalizers$/;

/**
 * `live` with all that a definition states. Fields that it does not mention stay, and null removes one.
 * A list stays if each item has what the definition's item states, and is replaced otherwise.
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
  if (isJsonObject(stated)) return withStated(isJsonObject(live) && !WHOLE.test(path) ? live : {}, stated, path);
  if (!Array.isArray(stated) || !Array.isArray(live) || WHOLE.test(path)) return stated;
  const holds = (item: Json | undefined, wanted: Json): boolean => same(item, merge(item, wanted, path));
  if (SHARED_LIST.test(path)) return [...live, ...stated.filter((wanted) => !live.some((item) => holds(item, wanted)))];
  return live.length === stated.length && stated.every((wanted, at) => holds(live[at], wanted)) ? live : stated;
}
