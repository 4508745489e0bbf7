import { setTimeout as sleep } from 'node:timers/promises';
import { ModuleFailure } from '../../sdk/module.ts';
import { messageOf } from '../../values/errors.ts';
import { changeOf } from '../client/change-set.ts';
import type { Api, Cluster } from '../client/cluster.ts';
import { hasStatus, ignoreStatus } from '../client/errors.ts';
import type { Selection } from '../client/resource.ts';
import { backoff } from '../client/retry.ts';
import { type KubeObject, objectAt, objectsAt } from '../model/object.ts';
import { observe } from '../objects/observe.ts';
import { editObject } from '../objects/update.ts';
import { type DrainPlan, type Permissions, planDrain, podNames } from './drain-plan.ts';

/** How long a refused eviction is tried again when the task does not wait. */
const DEFAULT_PATIENCE_SECONDS = 5;

export interface DrainOptions extends Permissions {
  readonly disable_eviction?: boolean;
  readonly terminate_grace_period?: number | undefined;
  /** 0 sets no limit. Without it, pods are not waited for. */
  readonly wait_timeout?: number | undefined;
  readonly wait_sleep?: number | undefined;
}

interface Removal extends DrainOptions {
  /** Without it, pods are deleted. */
  readonly evictionVersion: string | undefined;
}

/** Cordons or uncordons, and says whether that was a change. */
export async function setUnschedulable(nodes: Api, live: KubeObject, unschedulable: boolean): Promise<boolean> {
  const edit = (draft: KubeObject): void => {
    draft.spec = { ...objectAt(draft, 'spec'), unschedulable: unschedulable || undefined };
  };
  return (await editObject(nodes, live.metadata, edit, { live })).changed;
}

/** Cordons a node and removes its pods. If one of them may not be removed, nothing is done. */
export async function drain(
  nodes: Api,
  node: KubeObject,
  labelSelector: string | undefined,
  options: DrainOptions,
): Promise<{ cordoned: boolean; removed: number }> {
  const { context } = nodes.cluster;
  const pods = await nodes.cluster.api('Pod', 'v1');
  const selection = { labelSelector, fieldSelector: `spec.nodeName=${node.metadata.name}` };
  const makePlan = async (): Promise<DrainPlan> => {
    const plan = planDrain(await pods.list(selection), options);
    if (plan.refusals.length > 0) throw new ModuleFailure(`Pod deletion errors: ${plan.refusals.join(' ')}`);
    return plan;
  };
  const first = await makePlan();
  const removal = {
    ...options,
    evictionVersion: options.disable_eviction ? undefined : await evictionVersion(pods.cluster),
  };
  const cordoned = await setUnschedulable(nodes, node, true);
  let removed = 0;
  try {
    // A pod may have arrived just before the cordon.
    const plan = cordoned ? await makePlan() : first;
    for (const warning of plan.warnings) context.warn(warning);
    const { terminate_grace_period: grace = Number.POSITIVE_INFINITY, wait_timeout: timeout } = options;
    const staying = plan.remove.filter(({ metadata }) => !(Number(metadata.deletionGracePeriodSeconds) <= grace));
    if (context.checkMode) {
      // A dry run would be refused by a disruption budget that the real drain waits out.
      for (const pod of staying)
        await pods.cluster.changes.record({ ...changeOf(pods.cluster, pod, undefined), verb: 'evict' });
      return { cordoned, removed: staying.length };
    }
    const deadline = Date.now() + ((timeout ?? DEFAULT_PATIENCE_SECONDS) || Number.POSITIVE_INFINITY) * 1000;
    await removeAll(pods, staying, removal, deadline, () => removed++);
    if (timeout !== undefined) await awaitDeparture(pods, selection, plan.remove, deadline, options);
    return { cordoned, removed };
  } catch (error) {
    throw new ModuleFailure(messageOf(error), { changed: cordoned || removed > 0 });
  }
}

/** Goes round until each is accepted, so that one pod's disruption budget does not hold up the others. */
async function removeAll(
  pods: Api,
  all: readonly KubeObject[],
  options: Removal,
  deadline: number,
  onRemoved: () => void,
): Promise<void> {
  const { progress, signal } = pods.cluster.context;
  for (let [pending, round] = [all, 0]; ; round++) {
    const refused = new Map<KubeObject, string>();
    for (const pod of pending) {
      try {
        // A budget answers 429, which is this loop's to wait out. The client deals with any other fault.
        const done = await remove(pods, pod, options, false).catch((error: unknown) =>
          hasStatus(error, 429) ? Promise.reject(error) : remove(pods, pod, options, true),
        );
        if (done) onRemoved();
      } catch (error) {
        if (!hasStatus(error, 429)) throw error;
        refused.set(pod, error.message);
      }
    }
    if (refused.size === 0) return;
    const reasons = [...refused.values()].join('; ');
    if (Date.now() >= deadline) throw new Error(reasons);
    progress?.(reasons);
    pending = [...refused.keys()];
    await sleep(Math.min(backoff(round + 3), Math.max(options.wait_sleep ?? 5, 1) * 1000), undefined, { signal });
  }
}

/** Gives nothing if the pod had gone, or another had taken its name. */
function remove(pods: Api, pod: KubeObject, removal: Removal, retry: boolean): Promise<unknown> {
  const { name, namespace, uid } = pod.metadata;
  const { evictionVersion: apiVersion, terminate_grace_period: gracePeriodSeconds } = removal;
  const deleteOptions = { gracePeriodSeconds, preconditions: { uid } };
  const options = { what: `Failed to delete pod ${namespace}/${name} due to`, retry };
  const answer = apiVersion
    ? pods.evict(pod, { apiVersion, kind: 'Eviction', metadata: { name, namespace }, deleteOptions }, options)
    : pods.delete(pod, deleteOptions, options);
  return answer.catch(ignoreStatus(404, 409));
}

/** Before Kubernetes 1.22 it is policy/v1beta1. Nothing if the server cannot evict. */
async function evictionVersion({ request }: Cluster): Promise<string | undefined> {
  const eviction = objectsAt(await request({ path: '/api/v1' }), 'resources').find(
    ({ name }) => name === 'pods/eviction',
  );
  return eviction && `${eviction.group ?? 'policy'}/${eviction.version ?? 'v1beta1'}`;
}

async function awaitDeparture(
  pods: Api,
  selection: Selection,
  leaving: readonly KubeObject[],
  deadline: number,
  options: DrainOptions,
): Promise<void> {
  const { progress, warn } = pods.cluster.context;
  const uids = new Set(leaving.map(({ metadata }) => metadata.uid));
  let names = '';
  for await (const present of observe(pods, selection, {
    timeout: (deadline - Date.now()) / 1000,
    sleep: options.wait_sleep,
  })) {
    names = podNames(present.filter(({ metadata }) => uids.has(metadata.uid)));
    if (!names) return;
    progress?.(`still on the node: ${names}`);
  }
  warn('timeout reached while pods were still running.');
  warn(`Still on the node: ${names}.`);
}
