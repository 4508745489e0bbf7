import type { Api } from '../../../modules/kubernetes/client/cluster.ts';
import { hasStatus } from '../../../modules/kubernetes/client/errors.ts';
import { without } from '../../../modules/kubernetes/model/compare.ts';
import { BINDING_NOTE, JOB_LABELS } from '../../../modules/kubernetes/model/content.ts';
import { type KubeObject, objectAt, objectsAt, textAt, valueAt } from '../../../modules/kubernetes/model/object.ts';
import { awaitApi } from '../../../modules/kubernetes/objects/expected.ts';
import { waitUntilGone } from '../../../modules/kubernetes/objects/wait.ts';
import { contentOf, withoutAnnotations } from '../content.ts';
import { agrees } from '../fields.ts';
import type { Effect } from '../record/format.ts';
import { describe, isNamespace, referTo } from '../reference.ts';
import type { Reversal } from './reversal.ts';

/** Makes a deleted object again. */
export async function recreate(effect: Effect, content: KubeObject, reversal: Reversal): Promise<void> {
  const { clusters, context } = reversal;
  const controller = objectsAt(content, 'metadata.ownerReferences').find((owner) => owner.controller);
  if (controller && !effect.member) {
    return reversal.lost(`the deletion of ${describe(effect)}, which only its ${controller.kind} makes`);
  }
  if (effect.wasFinished && effect.kind === 'Pod')
    return reversal.lost(`the deletion of ${describe(effect)}, which would run again`);
  const cluster = clusters.reach(effect.cluster, context);
  const api =
    (await awaitApi(cluster, effect.kind, effect.apiVersion)) ?? (await cluster.api(effect.kind, effect.apiVersion));
  const definition = withOwners(renewable(content), reversal);
  // An old migration must not run against what came after it.
  if (effect.wasFinished) objectAt(definition, 'spec').suspend = true;
  let live = await api.get(effect);
  if (live?.metadata.deletionTimestamp) {
    if (!context.checkMode) await waitUntilGone(api, live, { timeout: reversal.timeout });
    live = undefined;
  }
  if (live) {
    // An earlier undo may have come this far.
    if (live.metadata.uid === effect.uid) return reversal.rejoin(effect, effect.uid, content);
    if (!agrees(live, withoutAddresses(definition)))
      reversal.spare(effect, 'someone has made another of that name since');
    return;
  }
  const made = await create(api, definition, effect, reversal);
  reversal.rejoin(effect, made.metadata.uid ?? '', contentOf(made, api.type));
  reversal.did('recreated', effect);
  reversal.await(effect, api, made);
  if (isNamespace(effect) || effect.kind === 'CustomResourceDefinition') {
    reversal.lost(`whatever else ${describe(effect)} held when it was deleted`);
  } else if (/^PersistentVolume/.test(effect.kind)) reversal.lost(`the data in ${describe(effect)}`);
  else if (effect.wasFinished)
    reversal.warn(`${describe(effect)} had finished, so it is back suspended and does not run again.`);
}

async function create(api: Api, definition: KubeObject, effect: Effect, reversal: Reversal): Promise<KubeObject> {
  try {
    return await api.create(definition);
  } catch (error) {
    const landed = hasStatus(error, 409) && error.repeated && (await api.get(effect));
    if (landed) return landed;
    if (definition.kind !== 'Service' || !hasStatus(error, 422)) throw error;
  }
  reversal.lost(`the address or node ports of ${describe(referTo(effect.cluster, api, effect))}, which are taken`);
  return api.create(withoutAddresses(definition));
}

/** Without what ties an object to its own UID, its node or its volume. */
function renewable(content: KubeObject): KubeObject {
  const object = structuredClone(content);
  const spec = objectAt(object, 'spec');
  if (object.kind === 'Job' && !spec.manualSelector) {
    delete spec.selector;
    for (const path of ['metadata.labels', 'spec.template.metadata.labels']) {
      for (const label of JOB_LABELS) delete objectAt(object, path)[label];
    }
  }
  if (object.kind === 'Pod') delete spec.nodeName;
  if (object.kind === 'PersistentVolume')
    spec.claimRef &&= without(objectAt(spec, 'claimRef'), ['uid', 'resourceVersion']);
  if (object.kind !== 'PersistentVolumeClaim') return object;
  if (object.metadata.annotations?.['pv.kubernetes.io/bound-by-controller']) delete spec.volumeName;
  return withoutAnnotations(object, (name) => BINDING_NOTE.test(name));
}

function withoutAddresses(object: KubeObject): KubeObject {
  if (object.kind !== 'Service') return object;
  const allocated = textAt(object, 'spec.clusterIP') === 'None' ? [] : ['clusterIP', 'clusterIPs'];
  const ports =
    valueAt(object, 'spec.ports') && objectsAt(object, 'spec.ports').map((port) => without(port, ['nodePort']));
  return { ...object, spec: { ...without(objectAt(object, 'spec'), [...allocated, 'healthCheckNodePort']), ports } };
}

/** An owner that has been made again has a new UID. */
function withOwners(object: KubeObject, reversal: Reversal): KubeObject {
  for (const owner of objectsAt(object, 'metadata.ownerReferences')) owner.uid = reversal.current(String(owner.uid));
  return object;
}
