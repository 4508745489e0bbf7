import type { Api } from '../../../modules/kubernetes/client/cluster.ts';
import { hasStatus } from '../../../modules/kubernetes/client/errors.ts';
import type { JsonObject } from '../../../modules/values/json.ts';
import type { ControlPlane } from '../control-plane.ts';
import { follow, pauseBeforeRetry } from '../follow.ts';
import { KUBELET_MANAGER, NODE_NAME } from './node.ts';
import { asNode, asObject, asPod, type Pod } from './objects.ts';
import { obstacle } from './placement.ts';
import { condition, isSettled, podStatus } from './pod-status.ts';

/** Stands in for the scheduler and one kubelet until `signal` is aborted. It runs nothing. */
export async function startKubelet(plane: ControlPlane, signal: AbortSignal): Promise<void> {
  const [pods, nodes] = [await plane.cluster.api('Pod', 'v1'), await plane.cluster.api('Node', 'v1')];
  const kubelet = new Kubelet(pods, nodes, signal);
  void follow(pods, signal, ({ type, object }) => kubelet.notice(asPod(object), type === 'DELETED'));
  void follow(nodes, signal, () => kubelet.reconsiderUnbound());
}

class Kubelet {
  /** The latest state of each pod that is yet to be looked at, by UID. */
  private readonly queue = new Map<string, Pod>();
  private readonly unbound = new Map<string, Pod>();
  private working = false;
  private addresses = 0;

  constructor(
    private readonly pods: Api,
    private readonly nodes: Api,
    private readonly signal: AbortSignal,
  ) {}

  notice(pod: Pod, deleted: boolean): void {
    const { uid } = pod.metadata;
    if (deleted || pod.spec.nodeName) this.unbound.delete(uid);
    else this.unbound.set(uid, pod);
    if (deleted) this.queue.delete(uid);
    else this.enqueue(pod);
  }

  reconsiderUnbound(): void {
    for (const pod of this.unbound.values()) this.enqueue(pod);
  }

  private enqueue(pod: Pod): void {
    this.queue.set(pod.metadata.uid, pod);
    if (!this.working) void this.work();
  }

  private async work(): Promise<void> {
    this.working = true;
    for (const [uid, pod] of this.queue) {
      if (this.signal.aborted) return;
      this.queue.delete(uid);
      await this.advance(pod).catch((error: unknown) => {
        // A pod that is gone or has changed has an event on its way.
        if (!hasStatus(error, 404, 409)) void this.retry(pod);
      });
    }
    this.working = false;
  }

  private async retry(pod: Pod): Promise<void> {
    await pauseBeforeRetry();
    if (!this.queue.has(pod.metadata.uid)) this.enqueue(pod);
  }

  /** Takes a pod one step on. The write causes the event for the next step. */
  private async advance(pod: Pod): Promise<void> {
    const { uid, deletionGracePeriodSeconds: grace } = pod.metadata;
    if (!pod.spec.nodeName) return grace === undefined ? this.schedule(pod) : undefined;
    if (pod.spec.nodeName !== NODE_NAME || grace === 0) return;
    if (grace) await this.pods.delete(asObject(pod), { gracePeriodSeconds: 0, preconditions: { uid } });
    else if (!isSettled(pod)) await this.report(pod, podStatus(pod, pod.status.podIP ?? this.nextAddress()));
  }

  private async schedule(pod: Pod): Promise<void> {
    const { metadata, spec, status } = pod;
    if (spec.schedulerName !== 'default-scheduler' || spec.schedulingGates?.length) return;
    // The node is read afresh: a cordon counts from the moment it was answered, not from when a watch shows it.
    const reason = obstacle(pod, asNode(await this.nodes.require({ name: NODE_NAME })));
    const message = `0/1 nodes are available: ${reason}.`;
    if (!reason) {
      const { name, namespace, uid } = metadata;
      const binding = {
        apiVersion: 'v1',
        kind: 'Binding',
        metadata: { name, namespace, uid },
        target: { name: NODE_NAME },
      };
      await this.pods.create(binding, { subresource: 'binding' });
    } else if (!status.conditions?.some((known) => known.message === message)) {
      await this.report(pod, { conditions: [{ ...condition('PodScheduled', false, 'Unschedulable'), message }] });
    }
  }

  private async report(pod: Pod, status: JsonObject): Promise<void> {
    const body = { metadata: { resourceVersion: pod.metadata.resourceVersion }, status };
    const options = { subresource: 'status', query: { fieldManager: KUBELET_MANAGER } };
    await this.pods.patch(asObject(pod), { type: 'merge', body }, options);
  }

  /** From the range that RFC 2544 reserves for tests, so that it is no real pod's address. */
  private nextAddress(): string {
    this.addresses++;
    return `198.18.${(this.addresses >> 8) & 255}.${this.addresses & 255}`;
  }
}
