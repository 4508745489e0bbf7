import type { Dict } from '../../modules/values/value.ts';
import type { LoadContext } from '../playbook/context.ts';
import type { Play, Scope } from '../playbook/model.ts';
import { loadContext } from '../playbook/steps.ts';
import type { PlayHosts } from '../variables/magic.ts';
import type { Subject } from '../variables/store.ts';
import type { Run } from './context.ts';

/** One play running on one batch of its hosts: without `serial`, all of them. */
export class Batch implements PlayHosts {
  readonly loader: LoadContext;
  /** The hosts that wait for each handler, by its `handlerKey`. */
  readonly notified = new Map<object, Set<string>>();
  /** The hosts on which each role, by its identity, has run. */
  readonly completedRoles = new Map<string, Set<string>>();
  /** Hosts that `meta` took out of this play. */
  readonly ended = new Set<string>();
  /** Set by `meta: end_play`. */
  endsPlay = false;
  /** Set by `any_errors_fatal` and `max_fail_percentage`. Only `always` sections still run. */
  aborted = false;
  maxFailPercentage: number | undefined;
  private remainingHosts: { readonly stamp: number; readonly all: string[]; readonly batch: string[] } | undefined;

  constructor(
    readonly run: Run,
    readonly play: Play,
    readonly name: string,
    readonly all: string[],
    readonly hosts: readonly string[],
  ) {
    this.loader = loadContext(run, play);
  }

  subject(scope: Scope, host: string, pending?: Dict): Subject {
    return { play: this.play, scope, host, hosts: this, pending };
  }

  remaining(): string[] {
    return this.current().all;
  }

  remainingInBatch(): string[] {
    return this.current().batch;
  }

  private current(): { all: string[]; batch: string[] } {
    const stamp = this.run.lost.size + this.ended.size;
    if (this.remainingHosts?.stamp !== stamp) {
      const remains = (host: string): boolean => !this.run.lost.has(host) && !this.ended.has(host);
      this.remainingHosts = { stamp, all: this.all.filter(remains), batch: this.hosts.filter(remains) };
    }
    return this.remainingHosts;
  }
}
