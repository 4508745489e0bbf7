import { type Arguments, spec } from '#generated/specs/helm.js';
import type { Release, Revision } from '../kubernetes/client/release.ts';
import { defineModule, type ModuleResult } from '../sdk/module.ts';
import { obtainChart } from './chart/obtain.ts';
import { releaseOf, withReleaseHelm } from './program/cluster.ts';
import { type Helm, outputOf } from './program/run.ts';
import { needsRevision } from './release/decide.ts';
import { deploy, refuseIfBusy } from './release/deploy.ts';
import { Deployment, durationOf } from './release/deployment.ts';
import { statusOf } from './release/status.ts';
import { readRelease } from './release/storage.ts';
import { uninstall } from './release/uninstall.ts';
import type { Written } from './release/write.ts';
import { gatherValues } from './values/gather.ts';

export default defineModule(spec, (args, context) => {
  const release = releaseOf(args, context);
  return withReleaseHelm(release, async (helm) => {
    const before = await readRelease(helm, release);
    helm.privacy.keep(before?.values ?? {});
    const written = await (args.release_state === 'present' ? state : remove)(helm, release, before, args);
    if (written) return report(written);
    const status = before ? statusOf(release, before) : null;
    return { changed: false, command: helm.binary, stdout: '', stderr: '', status };
  });
});

async function state(
  helm: Helm,
  release: Release,
  before: Revision | undefined,
  args: Arguments,
): Promise<Written | undefined> {
  refuseIfBusy(release, before);
  const values = await gatherValues(helm, args);
  const chart = await obtainChart(helm, args, args.insecure_skip_tls_verify);
  const wanted = new Deployment(helm, release, args, chart, values, before);
  const written = (await needsRevision(wanted)) ? await deploy(wanted) : undefined;
  const revision = written?.after ?? before;
  if (revision) await release.cluster.changes.stateRelease(release, revision);
  return written;
}

function remove(
  helm: Helm,
  release: Release,
  before: Revision | undefined,
  args: Arguments,
): Promise<Written | undefined> {
  const { purge, wait, disable_hook: noHooks } = args;
  const timeout = durationOf(args.timeout || args.wait_timeout);
  return uninstall(helm, release, before, { keepHistory: !purge, wait, timeout, noHooks });
}

async function report(written: Written): Promise<ModuleResult> {
  const { release, before, after, ran } = written;
  const { checkMode, diffMode } = release.cluster.context;
  const diff = diffMode ? (await import('./release/diff.ts')).diffFor(written) : undefined;
  const status = after ? statusOf(release, after) : null;
  const values = { current: before?.values ?? {}, declared: after?.values ?? {} };
  return {
    changed: true,
    ...outputOf(ran),
    status: checkMode ? { ...status, values, release_values: values } : status,
    diff,
  };
}
