import type { KubeObject } from '../../../modules/kubernetes/model/object.ts';
import { parseDuration } from '../../../modules/operator/duration.ts';
import { messageOf } from '../../../modules/values/errors.ts';
import type { Verdict } from '../control/queue.ts';
import type { Log } from '../log.ts';
import type { Watch } from '../watches/watches.ts';
import { type Ending, whenEnded, whenStarted } from './conditions.ts';
import { ANNOTATION_PREFIX, type Played } from './player.ts';
import type { Subject } from './subject.ts';

export interface Reconciliation {
  readonly watch: Watch;
  readonly subject: Subject;
  readonly periodMs: number;
  readonly log: Log;
  play(resource: KubeObject, finalizing: boolean): Promise<Played>;
}

export interface Reconciled extends Verdict {
  /** It came to a success or a failure, as against finding nothing to do. */
  readonly concluded: boolean;
}

const NOTHING_TO_DO: Reconciled = { failed: false, concluded: false };
/** The deletion's own event comes sooner, unless the selector hides it. */
const FINALIZE_MS = 5000;

/** Takes one resource through its finalizer, its run and its status. It throws if the cluster refuses. */
export async function reconcile({ watch, subject, periodMs, log, play }: Reconciliation): Promise<Reconciled> {
  const { finalizer, manageStatus } = watch;
  const isTerminated = (): boolean => subject.isDeleting && !subject.finalizers.includes(finalizer?.name ?? '');
  const report = async (ending: Ending): Promise<void> => {
    if (manageStatus) await subject.setConditions((stored) => whenEnded(stored, ending));
    if (ending.failures.length > 0)
      log.error('Reconciler error', { error: ending.failures.map(({ message }) => message).join('\n') });
  };

  const found = await subject.read();
  if (!found) return NOTHING_TO_DO;
  if (isTerminated()) {
    log.info('Resource is terminated, skipping reconciliation');
    return NOTHING_TO_DO;
  }
  const annotation = found.metadata.annotations?.[`${ANNOTATION_PREFIX}reconcile-period`];
  const period = annotation === undefined ? periodMs : parseDuration(annotation);
  if (period === undefined) {
    const message = `Unable to parse reconcile period annotation: expected a duration such as 30s, got "${annotation}"`;
    await report({ failures: [{ message }] });
    return { failed: true, concluded: true };
  }
  if (finalizer) await subject.addFinalizer(finalizer.name);
  if (manageStatus) await subject.setConditions(whenStarted);
  if (!subject.live || isTerminated()) return NOTHING_TO_DO;

  const finalizing = subject.isDeleting;
  const played = await play(subject.live, finalizing).catch(
    (error: unknown): Played => ({
      failures: [{ message: `Unable to run reconciliation: ${messageOf(error)}` }],
      requeueMs: undefined,
    }),
  );
  const failed = played.failures.length > 0;
  await subject.read();
  // A finalizer that asks to be run again has not finished.
  const finalized = finalizing && !failed && !played.requeueMs;
  if (finalizer && finalized) await subject.removeFinalizer(finalizer.name);
  await report(played);
  if (!subject.live || finalized) return { failed, concluded: true };
  if (subject.isDeleting && !finalizing) return { failed, concluded: true, againMs: FINALIZE_MS };
  return { failed, concluded: true, againMs: failed ? played.requeueMs || undefined : (played.requeueMs ?? period) };
}
