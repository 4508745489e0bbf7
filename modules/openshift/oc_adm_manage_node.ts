import { type Arguments, spec } from '#generated/specs/oc_adm_manage_node.js';
import { ignoreStatus } from '../kubernetes/client/errors.ts';
import { describeObject, type KubeObject, objectAt, objectsAt, textAt } from '../kubernetes/client/object.ts';
import { ModuleFailure } from '../sdk/module.ts';
import { InputError } from '../values/place.ts';
import { narrows, Objects } from './client/objects.ts';
import { defineOcModule, type Oc } from './client/oc.ts';
import { attempt, CommandFailure } from './client/reply.ts';

export default defineOcModule(spec, async (args, oc) => {
  const { schedulable, evacuate, list_pods } = args;
  if (list_pods && (evacuate || schedulable !== undefined)) {
    throw new InputError(`parameters are mutually exclusive: list_pods|${evacuate ? 'evacuate' : 'schedulable'}`);
  }
  if (!list_pods && !evacuate && schedulable === undefined) {
    throw new InputError('one of the following is required: schedulable, evacuate, list_pods');
  }
  const objects = new Objects(oc, 'node', 'v1');
  const nodes: KubeObject[] = [];
  const cordon = (draft: KubeObject): void => {
    if (schedulable !== undefined)
      draft.spec = { ...objectAt(draft, 'spec'), unschedulable: !schedulable || undefined };
  };
  for (const node of await chosenNodes(objects, args)) nodes.push((await objects.edit(node, cordon)).after);

  if (!list_pods && !evacuate) {
    const states = nodes.map((node) => ({ name: node.metadata.name, schedulable: isSchedulable(node) }));
    return { returncode: 0, changed: oc.changed, nodes: states };
  }
  const names = nodes.map(({ metadata }) => String(metadata.name));
  return attempt(oc.command('adm manage-node', ...names, evacuate ? '--evacuate' : '--list-pods'), async () => {
    const api = await oc.cluster.api('Pod', 'v1');
    const byNode: [string, KubeObject[]][] = [];
    for (const name of names) {
      const pods = await api.list({ fieldSelector: `spec.nodeName=${name}`, labelSelector: args.pod_selector });
      byNode.push([name, evacuate ? pods.filter(isMovable) : pods]);
    }
    if (evacuate && !args.dry_run)
      await evict(
        oc,
        nodes,
        byNode.flatMap(([, pods]) => pods),
        args,
      );
    return { returncode: 0, nodes: Object.fromEntries(byNode) };
  });
});

async function chosenNodes(objects: Objects, { node: names, selector }: Arguments): Promise<KubeObject[]> {
  if (!names) {
    if (!narrows({ selector })) throw new InputError('selector is empty');
    return (await objects.find({ selector })).objects;
  }
  try {
    return await Promise.all([...new Set(names)].map((name) => objects.one(name)));
  } catch (error) {
    if (!(error instanceof CommandFailure)) throw error;
    throw new ModuleFailure(error.message, { msg: { returncode: 1, results: [error.reply] } });
  }
}

/** Checks all nodes and pods before the first eviction. */
async function evict(
  oc: Oc,
  nodes: KubeObject[],
  pods: KubeObject[],
  { force, grace_period }: Arguments,
): Promise<void> {
  const open = nodes.find(isSchedulable);
  if (open) throw new InputError(`Node ${open.metadata.name} must be unschedulable first: give schedulable: false`);
  const bare = force ? [] : pods.filter((pod) => !controllerOf(pod) && !hasEnded(pod));
  if (bare.length > 0) {
    const listed = bare.map(({ metadata }) => describeObject('Pod', metadata)).join(', ');
    throw new InputError(`No controller would bring back ${listed}. Give force to evict all the same.`);
  }
  const api = await oc.cluster.api('Pod', 'v1');
  for (const pod of pods) {
    const { name, namespace, uid } = pod.metadata;
    const deleteOptions = { gracePeriodSeconds: grace_period, preconditions: { uid } };
    const eviction = { apiVersion: 'policy/v1', kind: 'Eviction', metadata: { name, namespace }, deleteOptions };
    const answer = await api.create(eviction, { subresource: 'eviction' }).catch(ignoreStatus(404, 409));
    oc.note({ changed: answer !== undefined, before: pod, after: undefined });
  }
}

function isSchedulable(node: KubeObject): boolean {
  return objectAt(node, 'spec').unschedulable !== true;
}

/** A DaemonSet's pod or a static one would come straight back to the same node. */
function isMovable(pod: KubeObject): boolean {
  const { deletionTimestamp, annotations } = pod.metadata;
  return !deletionTimestamp && !annotations?.['kubernetes.io/config.mirror'] && controllerOf(pod) !== 'DaemonSet';
}

function controllerOf(pod: KubeObject): string | undefined {
  return textAt(
    objectsAt(pod, 'metadata.ownerReferences').find(({ controller }) => controller),
    'kind',
  );
}

function hasEnded(pod: KubeObject): boolean {
  return ['Succeeded', 'Failed'].includes(textAt(pod, 'status.phase') ?? '');
}
