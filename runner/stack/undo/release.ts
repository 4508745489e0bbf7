import { keptByManifest } from '../prune/guards.ts';
import type { Effect } from '../record/format.ts';
import { describe } from '../reference.ts';
import { isInstalled, loadHelm, releaseAt } from '../releases.ts';
import type { Reversal } from './reversal.ts';

/** Uninstalls a release that the run installed, and rolls any other back to the revision before the run. */
export async function takeBackRelease(effect: Effect, reversal: Reversal, claim: string | undefined): Promise<void> {
  const { before, after, kept } = effect.revisions ?? {};
  const { context, timeout } = reversal;
  const helm = await loadHelm();
  const release = releaseAt(effect, reversal.clusters, context);
  const latest = await helm.latestRevision(release);
  const revision = (number: number | undefined): string => `${effect.name} ${effect.uid} ${number}`;
  const isAt = (number: number | undefined): boolean =>
    isInstalled(latest) && reversal.current(revision(number)) === revision(latest.number);
  if (before === undefined && !isInstalled(latest)) return reversal.forget(effect);
  if (!latest) {
    const cause = after === undefined && !kept ? 'its history was not kept' : 'its history is gone';
    return reversal.lost(`the ${after === undefined ? 'uninstall' : 'upgrade'} of ${describe(effect)}, since ${cause}`);
  }
  if (latest.firstDeployed !== effect.uid)
    return reversal.spare(effect, 'someone has installed another of that name since');
  if (before !== undefined && isAt(before) && latest.status !== 'uninstalling') return;
  const isAsLeft = after === undefined ? /^uninstall/.test(latest.status) : isAt(after);
  if (!isAsLeft)
    return reversal.spare(effect, `someone has changed it since: revision ${latest.number} is ${latest.status}`);
  if (before === undefined) {
    const reason = claim ?? (reversal.isImmediate ? undefined : keptByManifest(latest.manifest, reversal.kinds));
    if (reason) return reversal.spare(effect, reason);
    await helm.uninstallRelease(release, { wait: false, keepHistory: false });
    reversal.forget(effect);
    return reversal.did('uninstalled', effect);
  }
  try {
    if (!context.checkMode) await helm.rollBackRelease(release, before, { wait: timeout > 0, timeoutSeconds: timeout });
    reversal.did('rolled back', effect, ` to revision ${before}`);
  } finally {
    // A rollback whose wait fails has made its revision too.
    const now = await helm.latestRevision(release);
    if (now && now.number > latest.number) {
      reversal.succeed(revision(now.status === 'deployed' ? before : after), revision(now.number));
      reversal.rejoin(effect, effect.uid, undefined);
    }
  }
}
