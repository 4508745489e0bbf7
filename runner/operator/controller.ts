import { randomInt } from 'node:crypto';
import type { Cluster } from '../../modules/kubernetes/client/cluster.ts';
import type { KubeObject } from '../../modules/kubernetes/model/object.ts';
import { messageOf } from '../../modules/values/errors.ts';
import type { Owning } from './control/dependents.ts';
import { Echoes, STATES } from './control/echoes.ts';
import { Informer } from './control/informer.ts';
import { targetOf } from './control/keys.ts';
import { type Priority, type Verdict, WorkQueue } from './control/queue.ts';
import { followsVersions, type Inbox, resourceObserver } from './control/resources.ts';
import type { Log } from './log.ts';
import { concurrencyOf, type OperatorOptions, watchedNamespaces } from './options.ts';
import { Claim, type Estate } from './ownership/claim.ts';
import type { Folders } from './reconcile/folders.ts';
import type { Player } from './reconcile/player.ts';
import { type Reconciled, reconcile } from './reconcile/reconcile.ts';
import { Subject } from './reconcile/subject.ts';
import type { Measurement, Metrics } from './serve/metrics.ts';
import { describeKind, type Watch } from './watches/watches.ts';

/** What all controllers share. */
export interface Manager extends Estate {
  readonly options: OperatorOptions;
  readonly cluster: Cluster;
  readonly player: Player;
  readonly folders: Folders;
  readonly metrics: Metrics;
}

/** Watches one kind, and reconciles its resources. */
export class Controller implements Inbox, Owning {
  namespaced = true;
  readonly queue: WorkQueue;
  private readonly echoes = new Echoes();
  /** The resources that have been queued and are not known to be gone. */
  private readonly keys = new Set<string>();
  private readonly measure: (measurement: Measurement) => void;
  private readonly log: Log;
  private lacksStatus = false;

  constructor(
    readonly watch: Watch,
    private readonly manager: Manager,
  ) {
    this.queue = new WorkQueue(concurrencyOf(watch, manager.options), (key, waitedMs) => this.work(key, waitedMs));
    this.measure = manager.metrics.addController(watch, this.queue);
    this.log = manager.options.log.named('controller', { gvk: describeKind(watch) });
  }

  start(signal: AbortSignal): void {
    const { cluster, options } = this.manager;
    const { apiVersion, kind } = this.watch;
    const namespaces = watchedNamespaces(options.env);
    this.log.info('Watching resource', { namespaces, workers: this.queue.concurrency });
    const observer = resourceObserver(this.watch, this);
    for (const [index, namespace] of (namespaces.length > 0 ? namespaces : [undefined]).entries()) {
      const source = { apiVersion, kind, namespace, metadataOnly: true, onlyIfNamespaced: index > 0 };
      new Informer(cluster, source, observer, signal, this.log);
    }
  }

  notice(key: string, state: string | undefined, priority: Priority = 'change'): void {
    if (state !== undefined && !this.echoes.isNews(key, state)) return;
    this.keys.add(key);
    this.queue.add(key, priority);
  }

  /** Its reconcile finds it gone, and clears up. */
  lose(key: string): void {
    if (this.keys.has(key)) this.queue.add(key, 'routine');
  }

  rerunAll(): void {
    for (const key of this.keys) this.queue.add(key, 'change');
  }

  private async work(key: string, waitedMs: number): Promise<Verdict> {
    const [started, id] = [performance.now(), String(randomInt(2 ** 48 - 1))];
    const log = this.log.named('reconciler', { job: id, ...targetOf(key) });
    this.keys.add(key);
    this.echoes.begin(key);
    const outcome = await this.reconcile(key, id, log).catch((error: unknown): Reconciled => {
      log.error('Reconciler error', { error: messageOf(error) });
      return { failed: true, concluded: false };
    });
    if (this.echoes.end(key)) this.notice(key, undefined);
    const seconds = (performance.now() - started) / 1000;
    if (outcome.concluded && !outcome.failed) log.info('Reconciled', { seconds: Number(seconds.toFixed(3)) });
    this.measure({ ...outcome, requeued: Number(outcome.againMs) > 0, seconds, waitedSeconds: waitedMs / 1000 });
    return outcome;
  }

  private async reconcile(key: string, id: string, log: Log): Promise<Reconciled> {
    const { watch, echoes, manager } = this;
    const api = await manager.cluster.api(watch.kind, watch.apiVersion);
    this.namespaced = api.type.namespaced;
    const knowVersion = ({ metadata }: KubeObject): void => {
      if (followsVersions(watch, metadata)) echoes.expect(key, STATES.version(metadata));
    };
    const subject = new Subject(api, targetOf(key), {
      fence: manager.fence,
      wrote: knowVersion,
      lacksStatus: () => this.missStatus(),
    });
    const outcome = await reconcile({
      watch,
      subject,
      log,
      periodMs: watch.periodMs || manager.options.periodMs,
      play: (resource, finalizing) => {
        knowVersion(resource);
        echoes.expect(key, STATES.generation(resource.metadata));
        const claim = new Claim(resource, this, echoes, manager);
        return manager.player.play({ id, watch, resource, finalizing, claim, log });
      },
    });
    if (!subject.live) {
      this.keys.delete(key);
      echoes.forget(key);
      manager.folders.forget(watch, key);
    }
    return outcome;
  }

  private missStatus(): void {
    if (!this.lacksStatus) this.log.error('The kind has no status subresource: add one, or set manageStatus: false');
    this.lacksStatus = true;
  }
}
