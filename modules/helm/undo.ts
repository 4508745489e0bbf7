import type { Release, Revision } from '../kubernetes/client/release.ts';
import { parseJson } from '../values/json-parse.ts';
import { withReleaseHelm } from './program/cluster.ts';
import { isInstalled, readRelease, revisionOf } from './release/storage.ts';
import { type Removal, uninstall } from './release/uninstall.ts';
import { carryOut } from './release/write.ts';

// For those who follow the change set. Each of these passes the followers too, and only predicts in check mode.

export function latestRevision(release: Release): Promise<Revision | undefined> {
  return withReleaseHelm(release, (helm) => readRelease(helm, release));
}

/** Makes a new revision that is a copy of an earlier one, whatever state the latest is in. */
export function rollBackRelease(
  release: Release,
  toNumber: number,
  { wait, timeoutSeconds }: { wait?: boolean | undefined; timeoutSeconds?: number | undefined } = {},
): Promise<Revision | undefined> {
  const { name, namespace } = release;
  return withReleaseHelm(release, async (helm) => {
    const before = await readRelease(helm, release);
    if (!before) throw new Error(`The release ${namespace}/${name} has no history left to go back to`);
    helm.privacy.keep(before.values);
    const flags = { namespace, wait, timeout: timeoutSeconds === undefined ? undefined : `${timeoutSeconds}s` };
    const { after } = await carryOut(helm, release, {
      verb: isInstalled(before) ? 'upgrade' : 'install',
      before,
      keepsHistory: true,
      createsNamespace: false,
      command: { words: 'rollback', flags, operands: [name, String(toNumber)], uninterruptible: true },
      async predict(): Promise<Revision> {
        const asked = { words: 'status', flags: { revision: toNumber, output: 'json' }, operands: [name] };
        const earlier = revisionOf(parseJson((await helm.run(asked)).stdout));
        return { ...earlier, chart: before.chart, number: before.number + 1, status: 'deployed' };
      },
    });
    return after;
  });
}

/** Says whether there was anything to remove. */
export function uninstallRelease(release: Release, removal: Removal = {}): Promise<boolean> {
  return withReleaseHelm(release, async (helm) =>
    Boolean(await uninstall(helm, release, await readRelease(helm, release), removal)),
  );
}
