import { spec } from '#generated/specs/oc_version.js';
import type { Cluster } from '../kubernetes/client/cluster.ts';
import { hasStatus, ignoreStatus } from '../kubernetes/client/errors.ts';
import { textAt } from '../kubernetes/model/object.ts';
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

async function openShiftVersion({ request, context }: Cluster): Promise<string | undefined> {
  const version4 = await request({ path: '/apis/config.openshift.io/v1/clusterversions/version' }).catch((error) => {
    if (hasStatus(error, 403))
      context.warn('This user may not read the ClusterVersion, which names an OpenShift 4 release.');
    else if (!hasStatus(error, 404)) throw error;
    return undefined;
  });
  const release = textAt(version4, 'status.desired.version');
  if (release) return `v${release}`;
  return textAt(await request({ path: '/version/openshift' }).catch(ignoreStatus(403, 404)), 'gitVersion');
}

function forms(name: string, version: string | undefined): Record<string, string | undefined> {
  const numeric = version && /\d+(?:\.\d+)*/.exec(version)?.[0];
  return { [name]: version, [`${name}_numeric`]: numeric, [`${name}_short`]: numeric?.split('.', 2).join('.') };
}
