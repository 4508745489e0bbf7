import type { Cluster } from '../../../modules/kubernetes/client/cluster.ts';
import { describeObject, type KubeObject, objectsAt, textAt } from '../../../modules/kubernetes/model/object.ts';
import type { ResourceType } from '../../../modules/kubernetes/model/resource-type.ts';
import { servedTypes } from '../../../modules/kubernetes/objects/apis.ts';
import { typesDefinedBy } from '../plan/kinds.ts';
import type { StackName } from '../record/format.ts';
import { stackKeptIn } from '../record/shelf.ts';
import { isNamespace } from '../reference.ts';

const DERIVED = ['Event', 'Endpoints'];
/** What Kubernetes and OpenShift put in every namespace. */
const AUTOMATIC =
  /^(?:ServiceAccount (?:default|builder|deployer)|ConfigMap (?:kube-root-ca|openshift-service-ca)\.crt|RoleBinding system:(?:deployers|image-builders|image-pullers)|Secret (?:default|builder|deployer)-(?:token|dockercfg)-\w{5})$/;

/** One object that would be lost with a namespace or CRD. Those whose UID is in `leaving` do not count, nor does the record of `ending`. */
export async function firstHeld(
  cluster: Cluster,
  holder: KubeObject,
  leaving: ReadonlySet<unknown>,
  ending?: StackName,
): Promise<string | undefined> {
  const namespace = isNamespace(holder) ? holder.metadata.name : undefined;
  const isEnding = (object: KubeObject): boolean =>
    ending !== undefined && namespace === ending.namespace && stackKeptIn(object) === ending.name;
  for (const { kind, apiVersion } of namespace ? await storedTypes(cluster) : typesDefinedBy(holder).slice(0, 1)) {
    const objects = (await (await cluster.findApi(kind, apiVersion))?.list({ namespace })) ?? [];
    const held = objects.find(
      (object) =>
        !leaving.has(object.metadata.uid) && !isEnding(object) && (!namespace || !isIncidental(object, holder)),
    );
    if (held)
      return stackKeptIn(held)
        ? `the record of the stack ${namespace}/${stackKeptIn(held)}`
        : describeObject(kind, held.metadata);
  }
  return undefined;
}

async function storedTypes(cluster: Cluster): Promise<ResourceType[]> {
  // The run may have added kinds since they were last listed.
  cluster.forgetKinds();
  const types = await servedTypes(cluster, (apiVersion) => {
    throw new Error(`${apiVersion} is unavailable`);
  });
  return types.filter(
    ({ kind, namespaced, verbs }) =>
      namespaced && !DERIVED.includes(kind) && verbs.includes('list') && verbs.includes('delete'),
  );
}

function isIncidental(object: KubeObject, holder: KubeObject): boolean {
  const { kind, metadata } = object;
  const isHistory =
    textAt(object, 'type') === 'helm.sh/release.v1' &&
    /^(?:superseded|uninstalled)$/.test(metadata.labels?.status ?? '');
  // Asking for a project makes the asker its administrator.
  const isRequesters = holder.kind === 'Project' && kind === 'RoleBinding' && metadata.name === 'admin';
  return (
    isHistory ||
    isRequesters ||
    metadata.deletionTimestamp !== undefined ||
    (kind !== 'PersistentVolumeClaim' && objectsAt(metadata, 'ownerReferences').length > 0) ||
    AUTOMATIC.test(`${kind} ${metadata.name}`)
  );
}
