import { describe } from '../reference.ts';
import type { Findings } from './review.ts';

/** What stays, and why. */
export function remainderLines({ obstacle, orphans, spared }: Findings, prunes: boolean): string[] {
  if (obstacle) return prunes ? [`nothing is pruned, since ${obstacle}`] : [];
  return [
    ...orphans.map((member) => `orphan ${describe(member)}${prunes ? '' : ': --prune deletes it'}`),
    ...spared.map(({ member, spared: reason }) => `spared ${describe(member)}: ${reason}`),
  ];
}
