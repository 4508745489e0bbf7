import { LAST_APPLIED, withMetadata } from '../../../modules/kubernetes/model/content.ts';
import { maskResult } from '../../../modules/kubernetes/model/mask.ts';
import { isKubeObject, type KubeObject, objectAt } from '../../../modules/kubernetes/model/object.ts';
import { MASK } from '../../../modules/kubernetes/model/redact.ts';
import { toDict, toJsonObject } from '../../../modules/values/json.ts';

/** The server refuses these keys without a value. */
const PLACEHOLDERS = new Map([
  ['.dockercfg', '{}'],
  ['.dockerconfigjson', '{"auths":{}}'],
  ['ssh-privatekey', MASK],
]);

/** An object without what playshift would mask in its output. A Secret keeps its keys, with empty values. */
export function withoutSecrets(object: KubeObject): KubeObject {
  const dict = toDict(object);
  const hidden = maskResult(dict);
  if (hidden === dict && object.kind !== 'Secret') return object;
  const masked = toJsonObject(hidden);
  if (!isKubeObject(masked)) throw new Error(`Masking left the ${object.kind} without metadata`);
  // Deployment tools keep a JSON copy of the object in an annotation, each under a name of its own.
  const kept = Object.entries(masked.metadata.annotations ?? {}).filter(
    ([name, text]) => name !== LAST_APPLIED && text !== MASK && !text.trimStart().startsWith('{'),
  );
  const bare = withMetadata(masked, { annotations: Object.fromEntries(kept) });
  if (object.kind !== 'Secret' || object.apiVersion !== 'v1') return bare;
  const keys = Object.keys(objectAt(object, 'data'));
  return { ...bare, data: Object.fromEntries(keys.map((key) => [key, btoa(PLACEHOLDERS.get(key) ?? '')])) };
}
