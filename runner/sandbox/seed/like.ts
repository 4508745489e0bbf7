import type { Cluster } from '../../../modules/kubernetes/client/cluster.ts';
import { hasStatus } from '../../../modules/kubernetes/client/errors.ts';
import { Resource } from '../../../modules/kubernetes/client/resource.ts';
import { type KubeObject, objectAt, objectsAt, textAt } from '../../../modules/kubernetes/model/object.ts';
import type { ResourceType } from '../../../modules/kubernetes/model/resource-type.ts';
import { servedTypes } from '../../../modules/kubernetes/objects/apis.ts';
import { InputError, messageOf } from '../../../modules/values/errors.ts';
import { connectUntil } from '../connect.ts';
import { withoutSecrets } from './secrets.ts';
import { nameClash, type Seed } from './seed.ts';

export interface Likeness {
  /** A context of the user's kubeconfig. */
  readonly context: string;
  readonly namespaces: readonly string[];
}

/** Records of what happened, and addresses, which would lead out of the sandbox. */
const LEFT_OUT =
  /^(?:events\.(?:events\.k8s\.io)?|endpoints\.|endpointslices\.discovery\.k8s\.io|leases\.coordination\.k8s\.io)$/;
/** The sandbox's own controllers make again what these own. */
const REMAKERS = /^(?:apps\/v1 |batch\/v1 |v1 ReplicationController$)/;
/** Such a Secret is nothing but its value. */
const OPAQUE_RECORDS = /^(?:kubernetes\.io\/service-account-token$|helm\.sh\/|playshift)/;

/** A cluster's CRDs, and the objects of some of its namespaces, without their secrets. It only reads. */
export async function seedsLike(
  { context, namespaces }: Likeness,
  tell: (text: string) => void,
  signal: AbortSignal,
): Promise<Seed[]> {
  const reading = new AbortController();
  const cancel = (): void => reading.abort(signal.reason);
  signal.addEventListener('abort', cancel);
  try {
    const cluster = connectUntil(reading.signal, { context }, { env: process.env, cwd: process.cwd() });
    tell(`reading the context ${context} at ${cluster.connection.server}`);
    const definitions = await (await cluster.api('CustomResourceDefinition', 'apiextensions.k8s.io/v1')).list();
    const types = namespaces.length > 0 ? await storedTypes(cluster, tell) : [];
    const objects = definitions.filter((definition) => !nameClash(definition)).map(withoutConversion);
    for (const namespace of new Set(namespaces)) objects.push(...(await contents(cluster, types, namespace, tell)));
    return objects
      .filter(isWanted)
      .map((object) => ({ object: withoutFinalizers(withoutSecrets(object)), origin: context, dispensable: true }));
  } catch (error) {
    signal.throwIfAborted();
    throw new InputError(`--like ${context}: ${messageOf(error)}`);
  } finally {
    signal.removeEventListener('abort', cancel);
    reading.abort();
  }
}

/** A kind that cannot be watched, such as ImageStreamTag or PodMetrics, is computed from others. */
async function storedTypes(cluster: Cluster, tell: (text: string) => void): Promise<ResourceType[]> {
  const types = await servedTypes(cluster, (api) => tell(`left out the kinds of ${api}, which is unavailable`));
  return types.filter(
    ({ plural, group, namespaced, verbs }) =>
      namespaced && !LEFT_OUT.test(`${plural}.${group}`) && verbs.includes('watch') && verbs.includes('create'),
  );
}

async function contents(
  cluster: Cluster,
  types: readonly ResourceType[],
  namespace: string,
  tell: (text: string) => void,
): Promise<KubeObject[]> {
  const home = await (await cluster.api('Namespace', 'v1')).require({ name: namespace });
  const forbidden: string[] = [];
  const lists = types.map((type) =>
    new Resource(cluster, type).list({ namespace }).catch((error: unknown) => {
      if (hasStatus(error, 403)) forbidden.push(type.kind);
      else if (hasStatus(error, 404, 500, 503)) tell(`left out: ${error.message}`);
      else throw error;
      return [];
    }),
  );
  const objects = (await Promise.all(lists)).flat();
  if (forbidden.length > 0)
    tell(`left out what this user may not list in ${namespace}: ${forbidden.sort().join(', ')}`);
  return [home, ...objects];
}

function isWanted(object: KubeObject): boolean {
  const { kind, metadata } = object;
  const remade = objectsAt(object, 'metadata.ownerReferences').some(
    (owner) => owner.controller && REMAKERS.test(`${owner.apiVersion} ${owner.kind}`),
  );
  return !(
    metadata.deletionTimestamp ||
    remade ||
    (kind === 'ConfigMap' && metadata.name === 'kube-root-ca.crt') ||
    (kind === 'Secret' && OPAQUE_RECORDS.test(textAt(object, 'type') ?? ''))
  );
}

/** Without its webhook, a CRD serves an object unconverted in every version. */
function withoutConversion(definition: KubeObject): KubeObject {
  return { ...definition, spec: { ...objectAt(definition, 'spec'), conversion: undefined } };
}

/** The controllers that would remove them do not run here. */
function withoutFinalizers(object: KubeObject): KubeObject {
  return { ...object, metadata: { ...object.metadata, finalizers: undefined } };
}
