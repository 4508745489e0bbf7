import type { Api } from '../../../modules/kubernetes/client/cluster.ts';
import type { KubeObject } from '../../../modules/kubernetes/model/object.ts';
import { type Check, deploymentReady, readiness } from '../../../modules/kubernetes/objects/readiness.ts';
import { waitForObject } from '../../../modules/kubernetes/objects/wait.ts';
import type { ModuleContext } from '../../../modules/sdk/module.ts';
import { messageOf } from '../../../modules/values/errors.ts';
import { counted } from '../../../modules/values/text.ts';
import type { Clusters } from '../clusters.ts';
import type { Effect } from '../record/format.ts';
import { describe, keyOf } from '../reference.ts';
import type { Stack } from '../stack.ts';

export interface ReversalOptions {
  readonly clusters: Clusters;
  readonly context: ModuleContext;
  readonly stack: Stack | undefined;
  /** The guarded kinds that may go. */
  readonly kinds: ReadonlySet<string>;
  /** Seconds to wait for workloads. */
  readonly timeout: number;
  /** It follows straight on the run. */
  readonly isImmediate: boolean;
  say(message: string): void;
}

const WORKLOADS = new Map<string, Check>([
  ...['Deployment', 'StatefulSet', 'DaemonSet', 'ReplicaSet', 'ReplicationController', 'Pod'].map(
    (kind) => [kind, readiness] as const,
  ),
  ['DeploymentConfig', deploymentReady],
]);
/** A workload that was not ready before the run may never be. */
const UNREADY_SECONDS = 10;
const WOULD = {
  deleted: 'delete',
  restored: 'restore',
  recreated: 'recreate',
  uninstalled: 'uninstall',
  'rolled back': 'roll back',
};

/** One going back: it keeps the stack's members in step, and tells the user. */
export class Reversal {
  readonly clusters: Clusters;
  readonly context: ModuleContext;
  readonly stack: Stack | undefined;
  readonly kinds: ReadonlySet<string>;
  readonly timeout: number;
  readonly isImmediate: boolean;
  /** The UIDs of what it has deleted. */
  readonly removed = new Set<string>();
  readonly counts = { done: 0, spared: 0, failed: 0, unready: 0 };
  private readonly successors: Record<string, string>;
  private readonly waits: ((started: number) => Promise<void>)[] = [];

  constructor(private readonly options: ReversalOptions) {
    this.clusters = options.clusters;
    this.context = options.context;
    this.stack = options.stack;
    this.kinds = options.kinds;
    this.timeout = options.timeout;
    this.isImmediate = options.isImmediate;
    this.successors = options.stack?.record.successors ?? {};
  }

  /** What a UID or revision has become through earlier undos. */
  current(id: string): string {
    const next = this.successors[id];
    return next === undefined ? id : this.current(next);
  }

  succeed(old: string, now: string): void {
    if (this.current(old) !== now) this.successors[this.current(old)] = now;
  }

  forget(effect: Effect): void {
    this.removed.add(effect.uid);
    if (this.stack?.members.get(keyOf(effect))?.uid === effect.uid) this.stack.members.delete(keyOf(effect));
  }

  /** A deleted object is back, as `uid`. */
  rejoin(effect: Effect, uid: string, content: KubeObject | undefined): void {
    this.succeed(effect.uid, uid);
    if (effect.member) this.stack?.members.set(keyOf(effect), { ...effect.member, uid, content, orphan: undefined });
  }

  did(verb: keyof typeof WOULD, effect: Effect, detail = ''): void {
    this.counts.done++;
    this.options.say(`${this.context.checkMode ? `would ${WOULD[verb]}` : verb} ${describe(effect)}${detail}`);
  }

  spare(effect: Effect, reason: string): void {
    this.counts.spared++;
    this.warn(`${describe(effect)} stays: ${reason}.`);
  }

  lost(what: string): void {
    this.options.say(`cannot go back: ${what}`);
  }

  warn(message: string): void {
    this.context.warn(message);
  }

  fail(message: string): void {
    this.counts.failed++;
    this.warn(message);
  }

  /** Has `settle` wait for the object, if it is a workload. */
  await(effect: Effect, api: Api, object: KubeObject): void {
    const check = WORKLOADS.get(object.kind);
    if (!check || this.context.checkMode || this.timeout === 0) return;
    const seconds = effect.wasReady ? this.timeout : Math.min(this.timeout, UNREADY_SECONDS);
    this.waits.push(async (started) => {
      try {
        await waitForObject(api, object, check, { timeout: Math.max(seconds - (Date.now() - started) / 1000, 0) });
        this.options.say(`ready ${describe(effect)}`);
      } catch (error) {
        this.context.signal.throwIfAborted();
        if (effect.wasReady) this.counts.unready++;
        this.warn(
          `${describe(effect)} is not ready${effect.wasReady ? '' : ', nor was it before the run'}. ${messageOf(error)}`,
        );
      }
    });
  }

  async settle(): Promise<void> {
    const started = Date.now();
    for (const wait of this.waits) await wait(started);
  }

  /** `3 changes taken back, 1 left` */
  summary(): string {
    const { done, spared, failed, unready } = this.counts;
    const taken = `${counted(done, 'change')} ${this.context.checkMode ? 'to take' : 'taken'} back`;
    return [taken, spared && `${spared} left`, failed && `${failed} failed`, unready && `${unready} not ready`]
      .filter(Boolean)
      .join(', ');
  }
}
