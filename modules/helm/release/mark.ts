import type { Revision } from '../../kubernetes/client/release.ts';
import { own } from '../../kubernetes/model/object.ts';

/**
 * What a revision was made from, beyond what helm stores: helm keeps no subchart. It is a label of the revision's
 * record, `REVISION.DIGEST[.reused][.rewritten]`, and says nothing of the values.
 */
export interface Mark {
  /** Of the chart's files. */
  readonly digest: string;
  /** The defaults were an earlier chart's, through `reuse_values`. */
  readonly reused: boolean;
  /** By a post-renderer. */
  readonly rewritten: boolean;
}

export const MARK_LABEL = 'playshift-chart-v1';

export function writeMark({ digest, reused, rewritten }: Mark, revision: number): string {
  return [revision, digest, reused && 'reused', rewritten && 'rewritten'].filter(Boolean).join('.');
}

/** Helm copies labels to later revisions, whoever makes them, so a mark counts only for the one that it names. */
export function readMark({ labels, number }: Revision): Mark | undefined {
  const [revision, digest, ...notes] = String(own(labels, MARK_LABEL)).split('.');
  if (revision !== String(number) || !digest) return undefined;
  return { digest, reused: notes.includes('reused'), rewritten: notes.includes('rewritten') };
}
