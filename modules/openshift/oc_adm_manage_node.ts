import { type Arguments, spec } from '#generated/specs/oc_adm_manage_node.js';
import { type KubeObject, objectAt } from '../kubernetes/model/object.ts';
import { drain } from '../kubernetes/pods/drain.ts';
import { planDrain } from '../kubernetes/pods/drain-plan.ts';
import { ModuleFailure } from '../sdk/module.ts';
import { InputError } from '../values/errors.ts';
import { narrows, Objects } from './client/objects.ts';
import { defineOcModule } from './client/oc.ts';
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
    const byNode = new Map<KubeObject, readonly KubeObject[]>();
    for (const node of nodes) {
      const pods = await api.list({
        fieldSelector: `spec.nodeName=${node.metadata.name}`,
        labelSelector: args.pod_selector,
      });
      byNode.set(node, evacuate ? podsToEvict(node, pods, args) : pods);
    }
    // Every node has been checked before the first eviction.
    if (evacuate && !args.dry_run) for (const [node, pods] of byNode) await evict(objects, node, pods, args);
    return {
      returncode: 0,
      nodes: Object.fromEntries(Array.from(byNode, ([node, pods]) => [node.metadata.name, pods])),
    };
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

const PERMITTED = { ignore_daemonsets: true, delete_emptydir_data: true };

function podsToEvict(node: KubeObject, pods: KubeObject[], { force, dry_run }: Arguments): readonly KubeObject[] {
  const { remove, refusals } = planDrain(pods, { ...PERMITTED, force });
  if (dry_run) return remove;
  if (isSchedulable(node))
    throw new InputError(`Node ${node.metadata.name} must be unschedulable first: give schedulable: false`);
  if (refusals.length > 0) throw new InputError(refusals.join(' '));
  return remove;
}

async function evict(objects: Objects, node: KubeObject, pods: readonly KubeObject[], args: Arguments): Promise<void> {
  const options = { ...PERMITTED, force: args.force, terminate_grace_period: args.grace_period };
  try {
    const { removed } = await drain(await objects.api(), node, args.pod_selector, options);
    for (const pod of pods) objects.oc.note({ changed: removed > 0, before: pod, after: undefined });
  } catch (error) {
    // Some of the pods may have gone.
    objects.oc.note({
      changed: error instanceof ModuleFailure && error.result.changed === true,
      before: node,
      after: node,
    });
    throw error;
  }
}

function isSchedulable(node: KubeObject): boolean {
  return objectAt(node, 'spec').unschedulable !== true;
}
