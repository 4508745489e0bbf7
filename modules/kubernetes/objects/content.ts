import { isJsonObject, type JsonObject } from '../../values/json.ts';
import type { ResourceType } from '../client/discovery.ts';
import { type KubeObject, objectAt } from '../client/object.ts';
import { without } from './compare.ts';

export const LAST_APPLIED = 'kubectl.kubernetes.io/last-applied-configuration';

/** Metadata that moves with every write. */
export const BOOKKEEPING = ['resourceVersion', 'generation', 'managedFields'];

/** What a write to the object itself can set: no server-made metadata, and no status where that is a subresource. */
export function writableContent(object: KubeObject, type: ResourceType): KubeObject {
  const content = type.subresources.includes('status') ? without(object, ['status']) : object;
  const metadata = without(object.metadata, [...BOOKKEEPING, 'creationTimestamp', 'selfLink']);
  return foldStringData({ ...content, apiVersion: object.apiVersion, kind: object.kind, metadata });
}

/** A Secret as the server stores it, with `stringData` encoded into `data`. */
export function foldStringData<Definition extends JsonObject>(object: Definition): Definition {
  const { stringData } = object;
  if (object.kind !== 'Secret' || object.apiVersion !== 'v1' || !isJsonObject(stringData)) return object;
  const entries = Object.entries(stringData);
  // The server has the better message for a value that is not text.
  if (entries.some(([, value]) => typeof value !== 'string' && value !== null)) return object;
  const encoded = entries.map(([key, value]) => [key, Buffer.from(String(value ?? '')).toString('base64')]);
  return { ...object, stringData: undefined, data: { ...objectAt(object, 'data'), ...Object.fromEntries(encoded) } };
}

export function withMetadata(object: KubeObject, metadata: KubeObject['metadata']): KubeObject {
  return { ...object, metadata: { ...object.metadata, ...metadata } };
}
