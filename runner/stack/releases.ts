import type { Release, Revision } from '../../modules/kubernetes/client/release.ts';
import type { ModuleContext } from '../../modules/sdk/module.ts';
import type { Clusters } from './clusters.ts';
import type { HelmSetup } from './record/format.ts';
import type { Reference } from './reference.ts';

/** An uninstall may keep the history. */
export function isInstalled(revision: Revision | undefined): revision is Revision {
  return revision !== undefined && revision.status !== 'uninstalled';
}

export function setupOf({ binary, driver }: Release): HelmSetup {
  return { binary, driver };
}

export function releaseAt(
  subject: Reference & { readonly helm?: HelmSetup | undefined },
  clusters: Clusters,
  context: ModuleContext,
): Release {
  const { cluster, namespace = '', name, helm } = subject;
  return { cluster: clusters.reach(cluster, context), namespace, name, binary: helm?.binary, driver: helm?.driver };
}

export function loadHelm(): Promise<typeof import('../../modules/helm/undo.ts')> {
  return import('../../modules/helm/undo.ts');
}
