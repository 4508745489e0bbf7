import { createHash } from 'node:crypto';
import { stringifyJson } from '../../values/json-dump.ts';
import type { Api, Cluster } from '../client/cluster.ts';
import { ignoreStatus } from '../client/errors.ts';
import { withMetadata } from '../model/content.ts';
import { type KubeObject, objectsAt } from '../model/object.ts';
import { deleteExisting } from './delete.ts';

/** The name before hashing. Only objects with this label are ever pruned. */
export const FAMILY = 'playshift/hashed-from';
/** Rises with each version put in use. Creation times would misjudge a return to earlier content. */
const SEQUENCE = 'playshift/hashed-sequence';

const USERS = Object.entries({
  v1: ['Pod', 'PodTemplate', 'ReplicationController', 'ServiceAccount'],
  'apps/v1': ['Deployment', 'ReplicaSet', 'StatefulSet', 'DaemonSet', 'ControllerRevision'],
  'batch/v1': ['Job', 'CronJob'],
  'networking.k8s.io/v1': ['Ingress'],
  'apps.openshift.io/v1': ['DeploymentConfig'],
}).flatMap(([apiVersion, kinds]) => kinds.map((kind) => ({ apiVersion, kind })));

/** A hashed definition, marked as the newest version of its name, and the other versions from newest to oldest. */
export async function enrol(
  api: Api,
  hashed: KubeObject,
  baseName: string,
): Promise<{ marked: KubeObject; others: KubeObject[] }> {
  const { name, namespace } = api.locate(hashed.metadata);
  const family = labelValue(baseName);
  const versions = await api.list({ namespace, labelSelector: `${FAMILY}=${family}` });
  const others = versions
    .filter(({ metadata }) => metadata.name !== name)
    .sort((a, b) => sequenceOf(b) - sequenceOf(a));
  const sequence = Math.max(
    sequenceOf(versions.find(({ metadata }) => metadata.name === name)),
    sequenceOf(others[0]) + 1,
  );
  const marked = withMetadata(hashed, {
    labels: { ...hashed.metadata.labels, [FAMILY]: family },
    annotations: { ...hashed.metadata.annotations, [SEQUENCE]: String(sequence) },
  });
  return { marked, others };
}

/** Of each list of old versions, those that nothing names, neither in their namespace nor among `definitions`. */
export async function unused(
  cluster: Cluster,
  lists: readonly (readonly KubeObject[])[],
  definitions: readonly KubeObject[],
  /** The UIDs of objects that are about to be deleted. Neither they nor what they own count. */
  leaving: ReadonlySet<unknown> = new Set(),
): Promise<KubeObject[][]> {
  const texts = new Map<string | undefined, string[]>();
  for (const namespace of new Set(lists.flat().map(({ metadata }) => metadata.namespace))) {
    const users = await Promise.all(
      USERS.map(
        async ({ apiVersion, kind }) => (await (await cluster.findApi(kind, apiVersion))?.list({ namespace })) ?? [],
      ),
    );
    texts.set(namespace, [...staying(users.flat(), leaving), ...definitions].map(stringifyJson));
  }
  // A hashed name does not occur by chance, so any mention counts, in an annotation or an argument too.
  return lists.map((old) =>
    old.filter(({ metadata: { name = '', namespace } }) => texts.get(namespace)?.every((text) => !text.includes(name))),
  );
}

/** Deletes a version unless it has changed since it was listed, as it does when another run puts it back in use. */
export async function deleteVersion(api: Api, version: KubeObject): Promise<boolean> {
  const preconditions = { resourceVersion: version.metadata.resourceVersion };
  return (await deleteExisting(api, version, { preconditions }).catch(ignoreStatus(409)))?.changed ?? false;
}

/** Putting an old version back in use is a write too, so the time of its creation would not do. */
export function secondsUnwritten(version: KubeObject): number {
  const writes = objectsAt(version, 'metadata.managedFields').map(({ time }) => time);
  const times = [version.metadata.creationTimestamp, ...writes].map((time) => Date.parse(String(time)) || 0);
  return (Date.now() - Math.max(...times)) / 1000;
}

function staying(objects: KubeObject[], leaving: ReadonlySet<unknown>): KubeObject[] {
  const goes = ({ metadata }: KubeObject): boolean =>
    leaving.has(metadata.uid) || objectsAt(metadata, 'ownerReferences').some(({ uid }) => leaving.has(uid));
  const gone = new Set(objects.filter(goes).map(({ metadata }) => metadata.uid));
  const rest = objects.filter((object) => !goes(object));
  return gone.size > 0 ? staying(rest, gone) : rest;
}

function sequenceOf(version: KubeObject | undefined): number {
  return Number(version?.metadata.annotations?.[SEQUENCE]) || 0;
}

/** A label holds 63 characters, and a name 253. */
function labelValue(name: string): string {
  if (/^\w(?:[\w.-]{0,61}\w)?$/.test(name)) return name;
  return `${name.slice(0, 40)}_${createHash('sha256').update(name).digest('hex').slice(0, 20)}`;
}
