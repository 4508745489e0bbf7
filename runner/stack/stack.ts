import { randomBytes } from 'node:crypto';
import { hostname } from 'node:os';
import type { Follower } from '../../modules/kubernetes/client/change-set.ts';
import type { Cluster } from '../../modules/kubernetes/client/cluster.ts';
import { hasStatus } from '../../modules/kubernetes/client/errors.ts';
import { type KubeObject, textAt } from '../../modules/kubernetes/model/object.ts';
import { Lease } from '../../modules/kubernetes/objects/lease.ts';
import type { ModuleContext } from '../../modules/sdk/module.ts';
import { messageOf } from '../../modules/values/errors.ts';
import { type Address, Clusters, connectTo, ownContext, type Setting } from './clusters.ts';
import { missingResults } from './record/doubts.ts';
import { effectsOf, lastingOf, summarize } from './record/effects.ts';
import {
  DamagedRecord,
  describeStack,
  type Effect,
  type Line,
  type Member,
  type RunRecord,
  type StackName,
  type StackRecord,
} from './record/format.ts';
import { Log, readLog } from './record/log.ts';
import { Shelf, stackKeptIn } from './record/shelf.ts';
import { emptyRecord, journalPrefix, Store } from './record/store.ts';
import { keyOf } from './reference.ts';

/** A stack, and the cluster that holds its record if that is not the kubeconfig's current one. */
export interface StackAddress extends StackName, Address {}

const KEPT_RUNS = 10;
/** Others may take over this long after a crash. */
const LEASE = { durationMs: 25_000, renewDeadlineMs: 20_000, retryMs: 4000, trustClock: true };

/** One stack, open for reading or, once locked, for writing. */
export class Stack {
  readonly title: string;
  readonly home: Cluster;
  /** It outlasts Ctrl-C, so that an interrupted run is still recorded. */
  readonly context: ModuleContext;
  clusters: Clusters;
  record: StackRecord = emptyRecord();
  members = new Map<string, Member>();
  exists = false;
  /** The effects of a killed run that a reader has worked out, but may not store. */
  private recovered: Effect[] | undefined;
  private readonly store: Store;
  private readonly holder: string;
  private readonly lease: Lease;
  private isLocked = false;

  constructor(
    readonly address: StackAddress,
    private readonly setting: Setting,
  ) {
    const { name, namespace, context, kubeconfig } = address;
    this.title = describeStack(address);
    this.context = ownContext({ ...setting, signal: new AbortController().signal });
    try {
      this.home = connectTo({ context, kubeconfig }, this.context);
    } catch (error) {
      throw new Error(`Found no cluster for the record of the stack ${this.title}. ${messageOf(error)}`);
    }
    this.clusters = new Clusters(this.home, this.record.clusters);
    const user = setting.env.USER ?? setting.env.LOGNAME ?? 'playshift';
    this.holder = `${user}@${hostname()} (pid ${process.pid}, ${randomBytes(3).toString('hex')})`;
    this.lease = new Lease(this.home, { ...LEASE, name: `playshift.${name}`, namespace, holder: this.holder });
    this.store = new Store(new Shelf(this.home, address, () => this.requireLease()));
  }

  /** Aborted on Ctrl-C, and once another run may have taken over. */
  get signal(): AbortSignal {
    return AbortSignal.any([this.setting.signal, this.lease.lost]);
  }

  /** Keeps the stack's own Secrets and Lease out of a playbook's lists, and so out of `delete_all`. */
  readonly concealment: Follower = {
    list: async (_query, next) => {
      const page = await next();
      return { ...page, items: page.items.filter((object) => !stackKeptIn(object)) };
    },
  };

  /** Gives false if the stack's namespace does not exist. */
  async lock(): Promise<boolean> {
    let rival: string | undefined;
    try {
      rival = await this.lease.tryAcquire(this.setting.signal);
    } catch (error) {
      if (hasStatus(error, 404)) return false;
      throw error;
    }
    if (rival === undefined) this.isLocked = true;
    else
      throw new Error(
        `The stack ${this.title} is busy: ${rival} holds it. If that has crashed, it is free within 30 s.`,
      );
    return true;
  }

  async isBusy(): Promise<boolean> {
    const { namespace, name } = this.address;
    const lease = await (await this.home.api('Lease', 'coordination.k8s.io/v1')).get({
      namespace,
      name: `playshift.${name}`,
    });
    return Date.now() - Date.parse(textAt(lease, 'spec.renewTime') ?? '') < LEASE.durationMs;
  }

  async makeNamespace(context: ModuleContext): Promise<KubeObject> {
    const namespaces = await this.home.lentTo(context).api('Namespace', 'v1');
    const what = `Failed to create the namespace for the record of the stack ${this.title}`;
    return namespaces.create(
      { apiVersion: 'v1', kind: 'Namespace', metadata: { name: this.address.namespace } },
      { what },
    );
  }

  async unlock(): Promise<void> {
    if (!this.isLocked) return;
    this.isLocked = false;
    await this.lease.release('delete').catch((error: unknown) => {
      this.setting.warn(`The stack ${this.title} stays busy for up to 30 s. ${messageOf(error)}`);
    });
  }

  /** Reads the record, and finishes that of a killed run. */
  async load(): Promise<void> {
    const record = await this.store.load();
    if (!record) return;
    this.exists = true;
    this.record = record;
    this.clusters = new Clusters(this.home, record.clusters);
    this.members = new Map(record.members.map((member) => [keyOf(member), member]));
    const last = record.runs.at(-1);
    if (last?.status === 'running') await this.recover(last);
  }

  /** As `load`, for a run, which goes on without a damaged record. Gives false if it was. */
  async loadOrStartAgain(): Promise<boolean> {
    try {
      await this.load();
      return true;
    } catch (error) {
      if (!(error instanceof DamagedRecord)) throw error;
      const last = this.record.runs.at(-1);
      if (last) Object.assign(last, { status: 'killed', summary: 'unknown, since its journal is damaged' });
      const kept =
        this.isLocked && !last
          ? ` A new record starts, and the Secret ${await this.store.setAside()} keeps the old.`
          : '';
      this.setting.warn(`${error.message}. Nothing is pruned.${kept}`);
      if (this.isLocked) await this.save();
      return false;
    }
  }

  /** A run's entry, which joins the record with the first line that its log stores. */
  begin(): { run: RunRecord; log: Log } {
    const { record } = this;
    const number = (record.runs.at(-1)?.number ?? 0) + 1;
    const run: RunRecord = {
      number,
      started: new Date().toISOString(),
      by: this.holder,
      status: 'running',
      summary: '',
      lasting: [],
    };
    const log = new Log(this.store.shelf, async () => {
      if (!record.runs.includes(run)) record.runs.push(run);
      await this.save();
      return journalPrefix(record, run);
    });
    return { run, log };
  }

  /** Enters what a journal shows in the members, and gives its effects. */
  async digest(lines: readonly Line[]): Promise<Effect[]> {
    for (const line of lines) if ('server' in line) this.record.clusters[line.server] ??= line.address;
    // Another cluster may be gone for good, which must not block the stack.
    const results = await missingResults(lines, this.clusters, this.context, ({ cluster }) => cluster !== '');
    return effectsOf([...lines, ...results], this.members);
  }

  /** Stores a run that has ended. One that changed nothing leaves no entry. */
  async finish(run: RunRecord, effects: readonly Effect[]): Promise<void> {
    const { record } = this;
    run.summary = summarize(effects);
    record.runs = record.runs.filter((other) => other !== run);
    if (effects.length > 0) {
      await this.store.saveEffects(record, run, effects);
      record.runs = [...record.runs, run].slice(-KEPT_RUNS);
    }
    await this.commit();
  }

  /** Stores what going back did to the members and, with a status, that the run is taken back. */
  close(run: RunRecord, status: 'undone' | 'rolled back' | undefined): Promise<void> {
    if (status) Object.assign(run, { status, effects: undefined });
    return this.commit();
  }

  async commit(): Promise<void> {
    await this.save();
    await this.store.tidy(this.record).catch((error: unknown) => this.setting.warn(messageOf(error)));
  }

  /** The last run that changed something and has not been taken back. */
  undoable(): RunRecord | undefined {
    return this.record.runs.findLast(({ status }) => status !== 'undone' && status !== 'rolled back');
  }

  async effectsOf(run: RunRecord): Promise<Effect[]> {
    const effects = run.effects ? await this.store.loadEffects(this.record, run) : this.recovered;
    if (effects) return effects;
    throw this.store.shelf.damage(`nothing says what run ${run.number} did`);
  }

  remove(): Promise<void> {
    return this.store.removeAll();
  }

  requireLease(): void {
    if (!this.lease.held) throw new Error(`The Lease of the stack ${this.title} was lost, so another run may have it`);
  }

  private async save(): Promise<void> {
    this.record.members = [...this.members.values()];
    await this.store.save(this.record);
    this.exists = true;
  }

  private async recover(run: RunRecord): Promise<void> {
    const lines = await readLog(this.store.shelf, journalPrefix(this.record, run));
    const effects = await this.digest(lines);
    run.lasting = lastingOf(lines);
    if (this.isLocked) {
      run.status = 'killed';
      await this.finish(run, effects);
    } else if (effects.length > 0) {
      run.summary = summarize(effects);
      this.recovered = effects;
    } else this.record.runs.pop();
  }
}
