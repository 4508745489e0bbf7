import { HIDDEN_WARNING } from '../../modules/sdk/no-log.ts';
import type { Dict } from '../../modules/values/value.ts';
import type { LoadContext } from '../playbook/context.ts';
import { handlerKey } from '../playbook/handlers.ts';
import type { Play, Scope, Task } from '../playbook/model.ts';
import { loadContext } from '../playbook/steps.ts';
import { GATHERED } from '../variables/host-state.ts';
import type { PlayHosts } from '../variables/magic.ts';
import type { Subject } from '../variables/store.ts';
import type { Run } from './context.ts';
import { afterEnding, type Move, nextMove } from './cursor.ts';
import { Gate } from './pool.ts';
import { Progress } from './progress.ts';
import type { Stop } from './route.ts';

type HostLists = Readonly<Record<'all' | 'remaining' | 'batch', string[]>>;

/** One play running on one batch of its hosts: without `serial`, all of them. */
export class Batch implements PlayHosts {
  /** Its own copy, since includes add roles and handlers to it. */
  readonly play: Play;
  readonly loader: LoadContext;
  /** Hosts that have failed for good in this batch, or that a fatal error has struck. They join no later play. */
  readonly failed = new Set<string>();
  /** Whether hosts take each task together. */
  inLockStep = true;
  /** Set by `meta: end_play`. */
  endsPlay = false;
  /** Set when `any_errors_fatal` or `max_fail_percentage` strikes. */
  struck: 'fatal error' | 'too many failures' | undefined;
  /** Goes up whenever a host is failed or ended. */
  removals = 0;
  /** The hosts that have to run each handler, by its `handlerKey`. */
  private readonly due = new Map<object, Set<string>>();
  /** Hosts that `ansible_play_hosts` leaves out. */
  private readonly removed: Set<string>;
  private listed: Set<string>;
  private readonly gates = new WeakMap<Dict, Gate>();
  private readonly progress = new Map<string, Progress>();
  private lists: HostLists | undefined;

  constructor(
    readonly run: Run,
    play: Play,
    readonly name: string,
    all: readonly string[],
    readonly hosts: readonly string[],
  ) {
    this.play = { ...play, roles: [...play.roles], publicRoles: [...play.publicRoles], handlers: [...play.handlers] };
    this.loader = loadContext(run, this.play);
    this.listed = new Set(all);
    this.removed = new Set(run.lost.keys());
  }

  /** What may be under `no_log` warns in secret. Only a task that has rendered the keyword knows better. */
  subject(scope: Scope, host: string | undefined, pending?: Dict): Subject {
    const hides = (scope.keywords.get('no_log')?.value ?? this.run.settings.noLog) !== false;
    return { play: this.play, scope, host, hosts: this, pending, warn: hides ? this.warnInSecret : undefined };
  }

  of(host: string): Progress {
    const progress = this.progress.get(host) ?? new Progress();
    this.progress.set(host, progress);
    return progress;
  }

  /** Its hosts that can be reached, failed ones too. */
  reachable(): string[] {
    return this.hosts.filter((host) => this.run.lost.get(host) !== 'unreachable');
  }

  nextMove(host: string): Move {
    const progress = this.of(host);
    return nextMove(progress.cursor, (stop) => this.passesOver(stop, host, progress));
  }

  /** Whether the host has failed, and has no `rescue` or `always` left to run. */
  isDoomed(host: string): boolean {
    const move = this.nextMove(host);
    return !move.stop && move.failed;
  }

  /** What holds a task to its `throttle` when hosts come to it one by one. */
  gateOf({ source }: Task): Gate {
    const gate = this.gates.get(source) ?? new Gate();
    this.gates.set(source, gate);
    return gate;
  }

  markDue(handler: Task, host: string): void {
    const key = handlerKey(handler);
    this.due.set(key, (this.due.get(key) ?? new Set<string>()).add(host));
  }

  markHandled(handler: Task, hosts: readonly string[]): void {
    const waiting = this.due.get(handlerKey(handler));
    for (const host of hosts) waiting?.delete(host);
    if (waiting?.size === 0) this.due.delete(handlerKey(handler));
  }

  end(host: string): void {
    const progress = this.of(host);
    if (!this.failed.has(host) || !this.isDoomed(host)) progress.cursor = afterEnding(progress.cursor);
    this.remove(host);
  }

  remove(host: string): void {
    this.removals++;
    this.removed.add(host);
    this.lists = undefined;
  }

  /** Adds a host that `add_host` made to `ansible_play_hosts_all`. */
  list(host: string): void {
    if (!this.listed.has(host)) this.lists = undefined;
    this.listed.add(host);
  }

  /** Changes `ansible_play_hosts_all`. New hosts run nothing in this play. */
  relist(all: string[]): void {
    this.listed = new Set(all);
    this.lists = undefined;
  }

  get all(): string[] {
    return this.current().all;
  }

  remaining(): string[] {
    return this.current().remaining;
  }

  remainingInBatch(): string[] {
    return this.current().batch;
  }

  private readonly warnInSecret = (): void => this.run.warn(HIDDEN_WARNING);

  private current(): HostLists {
    const remains = (host: string): boolean => !this.removed.has(host);
    this.lists ??= {
      all: [...this.listed],
      remaining: [...this.listed].filter(remains),
      batch: this.hosts.filter(remains),
    };
    return this.lists;
  }

  private passesOver(stop: Stop, host: string, progress: Progress): boolean {
    switch (stop.kind) {
      case 'handler':
        return !this.due.get(handlerKey(stop.task))?.has(host);
      case 'flush':
        return progress.notifications.size === 0 && this.due.size === 0;
      case 'role end':
        return progress.isDoneWith(stop.role);
      case 'task':
        if (stop.task !== this.play.gatherFacts)
          return !stop.task.scope.inHandlers && progress.isDoneWith(stop.task.scope.role);
        return this.run.settings.gathering === 'smart' && this.run.states.of(host).given.has(GATHERED);
    }
  }
}
