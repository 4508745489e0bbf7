import { isJsonObject, type JsonObject } from '../../values/json.ts';
import { without } from './compare.ts';
import { type KubeObject, objectAt } from './object.ts';
import type { ResourceType } from './resource-type.ts';

export const LAST_APPLIED = 'kubectl.kubernetes.io/last-applied-configuration';

/** The Deployment controller counts rollouts here. */
export const REVISION = 'deployment.kubernetes.io/revision';
/** Metadata that moves with every write. */
export const BOOKKEEPING = ['resourceVersion', 'generation', 'managedFields'];
/** Labels that tie a Job and its pods to the Job's UID. */
export const JOB_LABELS = ['controller-uid', 'batch.kubernetes.io/controller-uid'];
/** The annotations that controllers put on a claim as they bind it. */
export const BINDING_NOTE = /^(?:pv|volume|volume\.beta)\.kubernetes\.io\/(?!storage-class$)/;

/** What a write to the object itself can set: no server-made metadata, and no status where that is a subresource. */
export function writableContent(object: KubeObject, type: ResourceType): KubeObject {
  return foldStringData(settableContent(object, type));
}

/** As `writableContent`, with a Secret's `stringData` still apart. */
export function settableContent(object: KubeObject, type: ResourceType): KubeObject {
  const stated = withoutAggregatedRules(object);
  const content = type.subresources.includes('status') ? without(stated, ['status']) : stated;
  const metadata = without(object.metadata, [...BOOKKEEPING, 'creationTimestamp', 'selfLink']);
  return { ...content, apiVersion: object.apiVersion, kind: object.kind, metadata };
}

/** A controller writes the rules of an aggregated ClusterRole. Sending any would take its grants away for a moment. */
export function withoutAggregatedRules(definition: KubeObject, live?: KubeObject): KubeObject {
  const { aggregationRule = live?.aggregationRule } = definition;
  return definition.kind === 'ClusterRole' && aggregationRule ? { ...definition, rules: undefined } : definition;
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
