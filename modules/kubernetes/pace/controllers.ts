import { setTimeout as sleep } from 'node:timers/promises';
import type { ModuleContext } from '../../sdk/module.ts';
import type { Change, Read } from '../client/change-set.ts';
import type { Api, Cluster } from '../client/cluster.ts';
import { Resource, type Selection } from '../client/resource.ts';
import { isKubeObject, type KubeObject, type Target } from '../model/object.ts';
import { isSeen } from './seen.ts';

/** An object that this run changed a moment ago, and that its controller had not yet seen. */
interface Fresh extends Target {
  readonly key: string;
  readonly server: string;
  readonly apiVersion: string;
  readonly kind: string;
  readonly expires: number;
  readonly writer: WeakRef<ModuleContext>;
}

/** About what Ansible takes to get from one task to the next. */
const PATIENCE_MS = 1000;
/** The kinds that a workload's controller makes. */
const OFFSPRING = new Set(['Pod', 'ReplicaSet', 'ReplicationController', 'ControllerRevision']);

/** Oldest first. */
const freshObjects = (): Map<string, Fresh> => new Map();

export function noteChange({ cluster, apiVersion, kind, namespace, name, before, after }: Change): void {
  const { context, connection } = cluster;
  // A new label or status asks for no answer, and its writer may be the controller itself.
  if (context.checkMode || (before && after && before.metadata.generation === after.metadata.generation)) return;
  const fresh = freshIn(cluster);
  const key = keyOf(cluster, kind, { namespace, name });
  fresh.delete(key);
  if (!after || isSeen(after)) return;
  const [expires, writer] = [performance.now() + PATIENCE_MS, new WeakRef(context)];
  fresh.set(key, { key, server: connection.server, apiVersion, kind, namespace, name, expires, writer });
}

/** Reads an object, and again until its controller has seen what an earlier task has just done to it. */
export function awaitController(
  { api: { cluster, type }, target }: Read,
  read: () => Promise<KubeObject | undefined>,
): Promise<KubeObject | undefined> {
  const fresh = freshIn(cluster).get(keyOf(cluster, type.kind, target));
  return fresh && fresh.writer.deref() !== cluster.context ? untilSeen(cluster, fresh, read) : read();
}

/** Waits for the controllers whose answers a list would show. */
export async function awaitControllersOf({ cluster, type }: Api, { namespace }: Selection): Promise<void> {
  for (const fresh of [...freshIn(cluster).values()]) {
    const shown = fresh.kind === type.kind || (OFFSPRING.has(type.kind) && fresh.kind !== 'Secret');
    const near = fresh.server === cluster.connection.server && (!namespace || fresh.namespace === namespace);
    if (!shown || !near || fresh.writer.deref() === cluster.context || performance.now() >= fresh.expires) continue;
    // The task may have no right to read the workload. Any other fault is met again by the list.
    await untilSeen(cluster, fresh, () => peek(cluster, fresh)).catch(() => {});
  }
}

async function untilSeen(
  cluster: Cluster,
  fresh: Fresh,
  read: () => Promise<KubeObject | undefined>,
): Promise<KubeObject | undefined> {
  for (let pause = 5; ; pause = Math.min(pause * 1.5, 100)) {
    const object = await read();
    const left = fresh.expires - performance.now();
    if (!object || isSeen(object) || left <= 0) {
      if (freshIn(cluster).get(fresh.key) === fresh) freshIn(cluster).delete(fresh.key);
      return object;
    }
    await sleep(Math.min(pause, left), undefined, { signal: cluster.context.signal });
  }
}

/** Goes round the change set, since it is not the task that reads this. */
async function peek(cluster: Cluster, fresh: Fresh): Promise<KubeObject | undefined> {
  const type = await cluster.discovery.find(cluster.request, fresh.kind, fresh.apiVersion);
  const object = type && (await cluster.request({ path: new Resource(cluster, type).path(fresh), retry: false }));
  return isKubeObject(object) ? object : undefined;
}

function freshIn({ context }: Cluster): Map<string, Fresh> {
  const fresh = context.session.shared(freshObjects);
  for (const { key, expires } of fresh.values()) {
    if (expires > performance.now()) break;
    fresh.delete(key);
  }
  return fresh;
}

function keyOf({ connection }: Cluster, kind: string, { namespace, name }: Target): string {
  return `${connection.server} ${kind} ${namespace} ${name}`;
}
