import { ignoreStatus } from '../../kubernetes/client/errors.ts';
import type { Release, Revision } from '../../kubernetes/client/release.ts';
import { isKubeObject, type KubeObject } from '../../kubernetes/model/object.ts';
import { ModuleFailure } from '../../sdk/module.ts';
import type { Deployment } from './deployment.ts';
import { documentsOf } from './objects.ts';
import { isInstalled } from './storage.ts';
import { carryOut, type Written } from './write.ts';

const DEFINITIONS = /^(?:charts\/[^/]+\/)*crds\/.*\.(?:ya?ml|json)$/;

export async function deploy(wanted: Deployment): Promise<Written> {
  const { helm, release, before } = wanted;
  const created = isInstalled(before) ? [] : await createdBeside(wanted);
  return carryOut(helm, release, {
    verb: isInstalled(before) ? 'upgrade' : 'install',
    before,
    keepsHistory: true,
    createsNamespace: created.some(({ kind }) => kind === 'Namespace'),
    created,
    command: await wanted.command(),
    predict: () => wanted.rendered(),
  });
}

/** Helm refuses to touch a release that another helm is at work on, or was killed at. */
export function refuseIfBusy({ name, namespace }: Release, latest: Revision | undefined): void {
  if (!latest || !/^(?:pending|uninstalling)/.test(latest.status)) return;
  const { number, status, lastDeployed } = latest;
  const canGoBack = number > 1 && status !== 'uninstalling' && status !== 'pending-install';
  const back = canGoBack ? `go back with \`helm rollback ${name} --namespace ${namespace}\`, or ` : '';
  throw new ModuleFailure(
    `The release ${namespace}/${name} is ${status} at revision ${number}, from ${lastDeployed}: another operation is in ` +
      `progress, or was interrupted. Wait for it. If none is running, ${back}uninstall the release with state: absent, ` +
      'and run again.',
  );
}

/** The namespace and the `crds` folder, of which an install makes what is missing. */
async function createdBeside({ release, chart, args }: Deployment): Promise<KubeObject[]> {
  const definitions = [...(args.skip_crds ? [] : (chart.files ?? []))]
    .flatMap(([name, content]) => (DEFINITIONS.test(name) ? documentsOf(content.toString()) : []))
    .filter(isKubeObject);
  const namespace = { apiVersion: 'v1', kind: 'Namespace', metadata: { name: release.namespace } };
  const missing = await Promise.all(
    [...(args.create_namespace ? [namespace] : []), ...definitions].map(async (object) => {
      const api = await release.cluster.findApi(object.kind, object.apiVersion);
      const isMissing = await api?.get(object.metadata).then((live) => !live, ignoreStatus(403));
      return isMissing ? [object] : [];
    }),
  );
  return missing.flat();
}
