import { objectsAt, textAt, valueAt } from '../model/object.ts';
import type { Api, Cluster } from './cluster.ts';
import { apiPath } from './discovery.ts';
import { hasStatus, ignoreStatus } from './errors.ts';

/** Kubernetes 1.11, and so OpenShift 3.11, refuses `dryRun`. Older releases ignore it, and 1.12 has it turned off. */
const FIRST_MINOR = 13;

/** The groups of kube-apiserver itself. An aggregated API may be under k8s.io too, as metrics.k8s.io is. */
const BUILT_IN =
  /^(?:|apps|autoscaling|batch|extensions|policy|(?:admissionregistration|apiextensions|apiregistration|authentication|authorization|certificates|coordination|discovery|events|flowcontrol\.apiserver|networking|node|rbac\.authorization|resource|scheduling|storage)\.k8s\.io)$/;

/** Of openshift-apiserver's groups, the kinds that its generic storage holds. The others have code of their own. */
const OPENSHIFT_STORED = new Map([
  ['apps.openshift.io', ['DeploymentConfig']],
  ['authorization.openshift.io', []],
  ['build.openshift.io', ['Build', 'BuildConfig']],
  ['image.openshift.io', ['Image', 'ImageStream']],
  ['oauth.openshift.io', ['OAuthClient']],
  ['project.openshift.io', []],
  ['route.openshift.io', ['Route']],
  ['template.openshift.io', ['Template', 'TemplateInstance']],
  ['user.openshift.io', ['Group', 'Identity', 'User']],
]);

const answers = (): Map<string, boolean> => new Map();

/** Whether the server is known to store nothing when it is sent a dry run for this kind. */
export async function honoursDryRun(api: Api): Promise<boolean> {
  const { cluster, type } = api;
  const stored: readonly string[] | undefined = OPENSHIFT_STORED.get(type.group);
  if (stored?.includes(type.kind) === false || !(await once(cluster, '', () => isRecent(cluster)))) return false;
  if (stored || BUILT_IN.test(type.group)) return true;
  return once(cluster, `${type.apiVersion} ${type.kind}`, () => isCustomResource(api));
}

async function once(cluster: Cluster, question: string, ask: () => Promise<boolean>): Promise<boolean> {
  const known = cluster.context.session.shared(answers);
  const key = `${cluster.connection.server} ${question}`;
  const answer = known.get(key) ?? (await ask());
  known.set(key, answer);
  return answer;
}

async function isRecent({ request }: Cluster): Promise<boolean> {
  const version = await request({ path: '/version' }).catch(ignoreStatus(401, 403, 404));
  return Number(/^v1\.(\d+)/.exec(textAt(version, 'gitVersion') ?? '')?.[1]) >= FIRST_MINOR;
}

async function isCustomResource({ cluster: { request }, type }: Api): Promise<boolean> {
  const name = encodeURIComponent(type.apiVersion.split('/').reverse().join('.'));
  try {
    return !valueAt(await request({ path: `/apis/apiregistration.k8s.io/v1/apiservices/${name}` }), 'spec.service');
  } catch (error) {
    if (!hasStatus(error, 403, 404)) throw error;
  }
  // Few may read APIServices. Discovery gives this hash only for the generic storage, which makes dry runs itself.
  const resources = objectsAt(await request({ path: apiPath(type.apiVersion) }), 'resources');
  return resources.some(({ name, storageVersionHash }) => name === type.plural && storageVersionHash);
}
