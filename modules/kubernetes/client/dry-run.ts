import { objectsAt, textAt, valueAt } from '../model/object.ts';
import type { Api, Cluster } from './cluster.ts';
import { apiPath } from './discovery.ts';
import { hasStatus, ignoreStatus } from './errors.ts';

/** Kubernetes 1.11, and so OpenShift 3.11, refuses `dryRun`. Older releases ignore it, and 1.12 has it turned off. */
const FIRST_MINOR = 13;

/** The groups of kube-apiserver itself. An aggregated API may be under k8s.io too, as metrics.k8s.io is. */
const BUILT_IN =
  /^(?:|apps|autoscaling|batch|extensions|policy|(?:admissionregistration|apiextensions|apiregistration|authentication|authorization|certificates|coordination|discovery|events|flowcontrol\.apiserver|networking|node|rbac\.authorization|resource|scheduling|storage)\.k8s\.io)$/;

/** The kinds that OpenShift's generic storage holds, which makes dry runs itself. */
const OPENSHIFT_STORED = [
  'apps/DeploymentConfig',
  'authorization/RoleBindingRestriction',
  'build/Build',
  'build/BuildConfig',
  'image/Image',
  'image/ImageStream',
  'oauth/OAuthClient',
  'quota/ClusterResourceQuota',
  'route/Route',
  'security/SecurityContextConstraints',
  'template/Template',
  'template/TemplateInstance',
  'user/Group',
  'user/Identity',
  'user/User',
];

/**
 * The first minor release of Kubernetes with which each kind passes `dryRun` on. Those with code of their own learnt
 * it in OpenShift 4.5 (1.18) and 4.16 (1.29). One is added, since an upgrade reaches openshift-apiserver after Kubernetes.
 * Any other kind of these groups, such as ProjectRequest or ImageStreamImport, may be carried out.
 */
const OPENSHIFT_SINCE = new Map([
  ...OPENSHIFT_STORED.map((kind) => [kind, FIRST_MINOR] as const),
  ['project/Project', 19],
  ['authorization/Role', 19],
  ['authorization/RoleBinding', 19],
  ['authorization/ClusterRole', 19],
  ['authorization/ClusterRoleBinding', 19],
  ['image/ImageStreamTag', 30],
  ['image/ImageTag', 30],
]);
const OPENSHIFT_GROUP =
  /^(apps|authorization|build|image|oauth|project|quota|route|security|template|user)\.openshift\.io$/;

/** Discovery lists a CRD's verbs in this order. Servers built on Kubernetes's library sort them. */
const CRD_VERBS = 'delete,deletecollection,get,list,patch,create,update,watch';

const minors = (): Map<string, number> => new Map();
const customKinds = (): Map<string, boolean> => new Map();

/** Whether the server is known to store nothing when it is sent a dry run for this kind. */
export async function honoursDryRun(api: Api, subresource?: string): Promise<boolean> {
  const { cluster, type } = api;
  const [, family] = OPENSHIFT_GROUP.exec(type.group) ?? [];
  if (family) {
    const since = OPENSHIFT_SINCE.get(`${family}/${type.kind}`);
    // Others, such as `instantiate`, start a build or a rollout whatever the query says.
    const plain = !subresource || subresource === 'status' || subresource === 'scale';
    return since !== undefined && plain && (await minorOf(cluster)) >= since;
  }
  if (!(await hasDryRuns(cluster))) return false;
  if (BUILT_IN.test(type.group)) return true;
  return once(cluster, customKinds, `${type.apiVersion} ${type.kind}`, () => isCustomResource(api));
}

export async function hasDryRuns(cluster: Cluster): Promise<boolean> {
  return (await minorOf(cluster)) >= FIRST_MINOR;
}

async function once<Answer>(
  cluster: Cluster,
  answers: () => Map<string, Answer>,
  question: string,
  ask: () => Promise<Answer>,
): Promise<Answer> {
  const known = cluster.context.session.shared(answers);
  const key = `${cluster.connection.server} ${question}`;
  const answer = known.get(key) ?? (await ask());
  known.set(key, answer);
  return answer;
}

export function minorOf(cluster: Cluster): Promise<number> {
  return once(cluster, minors, '', async () => {
    const version = await cluster.request({ path: '/version' }).catch(ignoreStatus(401, 403, 404));
    return Number(/^v1\.(\d+)/.exec(textAt(version, 'gitVersion') ?? '')?.[1] ?? 0);
  });
}

async function isCustomResource({ cluster: { request }, type }: Api): Promise<boolean> {
  const name = encodeURIComponent(type.apiVersion.split('/').reverse().join('.'));
  try {
    return !valueAt(await request({ path: `/apis/apiregistration.k8s.io/v1/apiservices/${name}` }), 'spec.service');
  } catch (error) {
    if (!hasStatus(error, 403, 404)) throw error;
  }
  // Few may read APIServices. The hash alone would also admit an aggregated server that wraps the generic storage.
  const resources = objectsAt(await request({ path: apiPath(type.apiVersion) }), 'resources');
  return resources.some(
    ({ name, storageVersionHash, verbs }) => name === type.plural && storageVersionHash && String(verbs) === CRD_VERBS,
  );
}
