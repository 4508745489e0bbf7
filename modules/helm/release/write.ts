import type { Release, ReleaseChange, ReleaseWrite, Revision } from '../../kubernetes/client/release.ts';
import type { KubeObject } from '../../kubernetes/model/object.ts';
import { ModuleFailure } from '../../sdk/module.ts';
import type { Command, Helm, Ran } from '../program/run.ts';
import { changesBetween } from './objects.ts';
import { storedRevision } from './storage.ts';
import { watchRelease } from './watch.ts';

/** One thing for helm to do to a release. */
export interface Operation extends Omit<ReleaseWrite, 'release'> {
  readonly command: Command;
  /** The revision that it would leave, for check mode. */
  predict(): Promise<Revision | undefined>;
  /** What helm makes beside the manifest: a namespace, and CRDs. */
  readonly created?: readonly KubeObject[];
}

export interface Written extends ReleaseChange {
  readonly ran: Ran;
}

/** Takes an operation past the run's followers to helm, and makes its entry in the change set, even if helm fails. */
export async function carryOut(helm: Helm, release: Release, operation: Operation): Promise<Written> {
  const { command, predict, created = [], ...rest } = operation;
  const { changes, context } = release.cluster;
  const write = { ...rest, release };
  let ran: Ran = { rc: 0, stdout: '', stderr: '', command: helm.describe(command) };
  let laggards: string[] = [];
  const act = async (): Promise<Revision | undefined> => {
    const watch = watchRelease(helm, write);
    try {
      ran = await helm.attempt(command);
    } finally {
      laggards = await watch.end(ran.rc !== 0);
    }
    // If helm could not reach the cluster, its own error says more.
    return storedRevision(helm, release).catch((error) => Promise.reject(ran.rc === 0 ? error : helm.failure(ran)));
  };
  const after = await changes.around(
    (follower, _write, next) => follower.writeRelease?.(write, next),
    write,
    context.checkMode ? predict : act,
  );
  const { before } = write;
  const changed = ran.rc === 0 || before?.number !== after?.number || before?.status !== after?.status;
  const change = { ...write, after, objects: changed ? await changesBetween(release, [before, after], created) : [] };
  if (changed) await changes.recordRelease(change);
  if (ran.rc === 0) return { ...change, ran: { ...ran, stderr: helm.privacy.scrub(ran.stderr) } };
  const { message, result } = helm.failure(ran, laggards);
  throw new ModuleFailure(message, { ...result, changed });
}
