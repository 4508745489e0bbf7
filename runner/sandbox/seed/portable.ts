import { without } from '../../../modules/kubernetes/model/compare.ts';
import { BINDING_NOTE, BOOKKEEPING, JOB_LABELS } from '../../../modules/kubernetes/model/content.ts';
import { type KubeObject, objectAt, objectsAt } from '../../../modules/kubernetes/model/object.ts';
import type { JsonObject } from '../../../modules/values/json.ts';

const IDENTITY = [...BOOKKEEPING, 'uid', 'creationTimestamp', 'selfLink'];

/** By kind, takes out of an exported object what its own cluster had allotted to it. */
const RELEASES: Readonly<Record<string, (draft: KubeObject, spec: JsonObject) => void>> = {
  'v1 Service'(draft, spec) {
    const addresses = spec.clusterIP === 'None' ? [] : ['clusterIP'];
    draft.spec = without(spec, [...addresses, 'clusterIPs', 'ipFamilies', 'ipFamilyPolicy']);
  },
  'v1 Pod'(draft, spec) {
    draft.spec = without(spec, ['nodeName', 'priority', 'preemptionPolicy', 'ephemeralContainers']);
  },
  'v1 PersistentVolumeClaim'(draft, spec) {
    const annotations = Object.entries(draft.metadata.annotations ?? {}).filter(([name]) => !BINDING_NOTE.test(name));
    draft.metadata.annotations = Object.fromEntries(annotations);
    draft.spec = without(spec, ['volumeName', 'selector', ...(spec.storageClassName ? [] : ['storageClassName'])]);
    draft.status = undefined;
  },
  'batch/v1 Job'(draft, spec) {
    // The Job controller starts it again at once, and the server then refuses the old times.
    draft.status = undefined;
    if (spec.manualSelector) return;
    const template = objectAt(spec, 'template.metadata');
    template.labels = without(objectAt(template, 'labels'), JOB_LABELS);
    spec.selector = undefined;
  },
};

/**
 * An object as another cluster can take it. `uids` gives the new UID of each owner. A reference to any other owner
 * is dropped, since the garbage collector would delete the object.
 */
export function portable(object: KubeObject, uids: ReadonlyMap<unknown, string | undefined>): KubeObject {
  const draft = structuredClone(object);
  const owners = objectsAt(draft, 'metadata.ownerReferences').filter(({ uid }) => uid && uids.has(uid));
  draft.metadata = {
    ...without(draft.metadata, IDENTITY),
    ownerReferences: owners.length > 0 ? owners.map((owner) => ({ ...owner, uid: uids.get(owner.uid) })) : undefined,
  };
  if (object.metadata.uid) RELEASES[`${object.apiVersion} ${object.kind}`]?.(draft, objectAt(draft, 'spec'));
  return draft;
}
