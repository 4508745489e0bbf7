import type { ModuleContext } from '../../../modules/sdk/module.ts';
import type { RunEvent } from '../../execute/events.ts';
import type { RunOptions } from '../../execute/options.ts';
import type { Member } from '../record/format.ts';
import { keyOf } from '../reference.ts';
import type { StackRequest } from '../request.ts';
import type { Stack } from '../stack.ts';
import { Coverage } from './coverage.ts';
import { judge, type Verdict } from './judge.ts';
import { Ledger } from './ledger.ts';
import { findOrphans, incompleteness, removeAll } from './prune.ts';

/** What became of the members that a run did not state. */
export interface Findings {
  /** Why nothing was looked at. */
  readonly obstacle?: string | undefined;
  readonly pruned: readonly Member[];
  /** What `--prune` would delete. */
  readonly orphans: readonly Member[];
  readonly spared: readonly Verdict[];
  readonly failures: readonly string[];
}

/** Holds one run, real or planned, against its stack. */
export class Review {
  readonly coverage = new Coverage();
  readonly ledger: Ledger;
  private verdicts: Verdict[] = [];
  private hasFailed = false;
  private isChanged = false;

  constructor(
    private readonly stack: Stack,
    private readonly request: StackRequest,
    private readonly options: RunOptions,
    private readonly isIntact: boolean,
  ) {
    this.ledger = new Ledger(stack.clusters, this.coverage, options.check === true);
  }

  /** `meta: clear_host_errors` hides a failure from the exit code. */
  hear(event: RunEvent): void {
    if (event.type === 'result' && !event.handled)
      this.hasFailed ||= event.status === 'failed' || event.status === 'unreachable';
  }

  /** After the run: finds the orphans and, if asked, deletes them through `context`. */
  async prune(exitCode: number, context: ModuleContext): Promise<Findings> {
    const { stack, coverage, ledger, request } = this;
    const sites = coverage.close();
    const obstacle = this.isIntact
      ? incompleteness(this.options, coverage, this.hasFailed || exitCode !== 0)
      : 'the record was damaged';
    if (obstacle) return { obstacle, pruned: [], orphans: [], spared: [], failures: [] };
    const marks = (): string =>
      Array.from(stack.members.values(), (member) => `${member.orphan} ${member.sites.length}`).join();
    const before = marks();
    const verdicts = findOrphans(stack.members.values(), stack.record.sites, coverage, ledger);
    this.isChanged = marks() !== before || sites.join() !== stack.record.sites.join();
    this.verdicts = verdicts;
    stack.record.sites = sites;
    const court = { stack, context, kinds: request.kinds, staying: [...ledger.stated.values()] };
    await judge(verdicts, court);
    const { removed, failures } = await removeAll(request.prune ? verdicts : [], court, true);
    const gone = new Set(removed);
    const orphans = verdicts.flatMap(({ member, spared, isOver }) =>
      spared || isOver || gone.has(member) ? [] : member,
    );
    return { pruned: removed, orphans, spared: verdicts.filter(({ spared }) => spared), failures };
  }

  /** Brings the members up to date, after the journal has. `madeUid` is that of a namespace made for the record. */
  enter(madeUid: string | undefined): { changed: boolean; adopted: Member[] } {
    const { members } = this.stack;
    // What is listed as spared stays in the record until a prune has listed it too.
    const over = this.verdicts.filter(({ isOver, spared }) => isOver && (this.request.prune || !spared));
    for (const { member } of over) if (members.get(keyOf(member)) === member) members.delete(keyOf(member));
    const { changed, adopted } = this.ledger.enter(members, this.request.adopt);
    for (const member of madeUid ? members.values() : []) member.owned ||= member.uid === madeUid;
    return { changed: changed || this.isChanged || over.length > 0, adopted };
  }
}
