import { deleteExisting } from '../../../modules/kubernetes/objects/delete.ts';
import { messageOf } from '../../../modules/values/errors.ts';
import { titleOf } from '../../execute/names.ts';
import type { RunOptions } from '../../execute/options.ts';
import { inOrder } from '../order.ts';
import type { Member } from '../record/format.ts';
import { describe, isNamespace, kindKey } from '../reference.ts';
import { loadHelm, releaseAt } from '../releases.ts';
import type { Coverage } from './coverage.ts';
import type { Court, Verdict } from './judge.ts';
import type { Ledger } from './ledger.ts';

export const WITH_DEPENDENTS = { propagationPolicy: 'Background' };

/** Why a run is no evidence of what the playbook no longer states. */
export function incompleteness(options: RunOptions, coverage: Coverage, failed: boolean): string | undefined {
  const { tags = [], skipTags = [] } = options.settings ?? {};
  if (failed) return 'the run failed';
  if (skipTags.length > 0 || (tags.length > 0 && !tags.includes('all'))) return 'tags left tasks out';
  if (options.limit !== undefined) return '--limit left hosts out';
  if (options.startAtTask !== undefined) return '--start-at-task left tasks out';
  return coverage.earlyEnd && `meta: ${coverage.earlyEnd} ended the run early`;
}

/** A verdict for each member that a complete run did not state, the last to come first. It marks the members. */
export function findOrphans(
  members: Iterable<Member>,
  known: readonly string[],
  coverage: Coverage,
  ledger: Ledger,
): Verdict[] {
  const unstated = [...members].filter((member) => !ledger.states(member));
  if (unstated.length === 0) return [];
  const gapOf = coverage.gapFinder(known);
  return unstated.reverse().map((member) => {
    const gap = gapOf(member);
    // By the next run the gap will no longer be new.
    if (gap && !member.sites.some((site) => coverage.isGap(site))) member.sites = [...member.sites, gap.site];
    const named = ledger.names(member) ? 'this run read it by name' : undefined;
    const mentioned = coverage.commandWords.has(member.name) ? 'a command names it' : undefined;
    const spared = gap ? `the task '${titleOf(gap.task)}' ${gap.how}` : (named ?? mentioned);
    member.orphan = spared ? undefined : true;
    return { member, spared };
  });
}

export interface Removal {
  readonly removed: Member[];
  readonly failures: string[];
}

/** Deletes what no verdict spares, in their order, and stops at the first failure. */
export async function removeAll(verdicts: readonly Verdict[], court: Court, keepHistory: boolean): Promise<Removal> {
  const doomed = verdicts.filter(({ spared, isOver }) => !spared && !isOver);
  // An object may be older than the entry of the namespace or CRD that holds it.
  const holds = ({ member }: Verdict): number =>
    Number(isNamespace(member) || member.kind === 'CustomResourceDefinition');
  doomed.sort((a, b) => holds(a) - holds(b));
  const gone = new Set<Verdict>();
  const failures: string[] = [];
  const { stack, context } = court;
  await inOrder(
    doomed,
    ({ member }) => kindKey(member),
    async (verdict) => {
      const { member, found } = verdict;
      if (failures.length > 0) return;
      try {
        if (!context.checkMode) stack.requireLease();
        if (found) await deleteExisting(found.api, found.live, WITH_DEPENDENTS);
        else
          await (await loadHelm()).uninstallRelease(releaseAt(member, stack.clusters, context), {
            wait: false,
            keepHistory,
          });
        gone.add(verdict);
      } catch (error) {
        failures.push(`Could not delete ${describe(member)}. ${messageOf(error)}`);
      }
    },
  );
  return { removed: doomed.filter((verdict) => gone.has(verdict)).map(({ member }) => member), failures };
}
