import { spec } from '#generated/specs/oc_version.js';
import type { Cluster } from '../kubernetes/client/cluster.ts';
import { hasStatus, ignoreStatus } from '../kubernetes/client/errors.ts';
import { objectsAt, textAt } from '../kubernetes/model/object.ts';
import { defineOcModule } from './client/oc.ts';
import { attempt } from './client/reply.ts';

export default defineOcModule(spec, (_args, oc) =>
  attempt(oc.command('version'), async () => {
    const kubernetes = textAt(await oc.cluster.request({ path: '/version' }), 'gitVersion');
    const openshift = await openShiftVersion(oc.cluster);
    // There is no client program. Roles that ask for its version want to know what the cluster can do.
    return {
      ...forms('kubernetes', kubernetes),
      ...forms('openshift', openshift),
      ...forms('oc', openshift),
      returncode: 0,
    };
  }),
);

/** As oc has it: the latest release that was installed whole, and not the one that an upgrade is heading for. */
async function openShiftVersion({ request, context }: Cluster): Promise<string | undefined> {
  let forbidden = false;
  const version4 = await request({ path: '/apis/config.openshift.io/v1/clusterversions/version' }).catch((error) => {
    if (!hasStatus(error, 403, 404)) throw error;
    forbidden = error.status === 403;
    return undefined;
  });
  const completed = objectsAt(version4, 'status.history').find(({ state }) => state === 'Completed');
  // None is complete while the cluster is first being installed.
  const release = textAt(completed, 'version') ?? textAt(version4, 'status.desired.version');
  if (release) return `v${release}`;
  const version3 = textAt(await request({ path: '/version/openshift' }).catch(ignoreStatus(403, 404)), 'gitVersion');
  if (forbidden && !version3)
    context.warn('This user may not read the ClusterVersion, which names an OpenShift 4 release.');
  return version3;
}

function forms(name: string, version: string | undefined): Record<string, string | undefined> {
  const numeric = version && /\d+(?:\.\d+)*/.exec(version)?.[0];
  return { [name]: version, [`${name}_numeric`]: numeric, [`${name}_short`]: numeric?.split('.', 2).join('.') };
}
