import { type KubeObject, objectsAt, textAt } from '../model/object.ts';
import type { Change, Follower } from './change-set.ts';
import type { Cluster } from './cluster.ts';

const provided = (): Map<string, number> => new Map();

/** Notes the kinds, namespaces and accounts that a run's entries bring, since later objects may depend on them. */
export const PROVISIONS: Follower = {
  changed({ cluster, kind, before, after }: Change): void {
    const { session, checkMode } = cluster.context;
    const times = session.shared(provided);
    for (const name of providedBy(before)) times.delete(keyOf(cluster, name, checkMode));
    for (const name of providedBy(after)) times.set(keyOf(cluster, name, checkMode), Date.now());
    if (kind === 'CustomResourceDefinition') cluster.forgetKinds();
  },
  changedRelease({ objects }): void {
    for (const change of objects) PROVISIONS.changed?.(change);
  },
};

/** When this run wrote, or only predicted, `namespaces NAME`, `serviceaccount NAME` or `APIVERSION KIND`. */
export function providedAt(cluster: Cluster, name: string, predicted: boolean): number | undefined {
  return cluster.context.session.shared(provided).get(keyOf(cluster, name, predicted));
}

function providedBy(object: KubeObject | undefined): string[] {
  const { kind, metadata: { name } = {} } = object ?? {};
  if (kind === 'Namespace' || kind === 'Project' || kind === 'ProjectRequest') return [`namespaces ${name}`];
  if (kind === 'ServiceAccount') return [`serviceaccount ${name}`];
  if (kind !== 'CustomResourceDefinition') return [];
  return objectsAt(object, 'spec.versions')
    .filter(({ served }) => served)
    .map((version) => `${textAt(object, 'spec.group')}/${version.name} ${textAt(object, 'spec.names.kind')}`);
}

function keyOf(cluster: Cluster, name: string, predicted: boolean): string {
  return `${cluster.connection.server} ${predicted} ${name}`;
}
