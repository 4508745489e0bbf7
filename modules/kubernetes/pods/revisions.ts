import type { JsonObject } from '../../values/json.ts';
import type { Cluster } from '../client/cluster.ts';
import type { Patch } from '../client/resource.ts';
import { same, without } from '../model/compare.ts';
import { REVISION } from '../model/content.ts';
import { type KubeObject, objectAt, objectsAt } from '../model/object.ts';
import { selectorText } from '../model/selectors.ts';

/** Where a kind of workload keeps its earlier pod templates, and how it goes back to one. */
export interface History {
  readonly kind: string;
  number(revision: KubeObject): number;
  template(revision: KubeObject): JsonObject;
  patch(template: JsonObject, revision: KubeObject, live: KubeObject): Patch;
}

/** Annotations that describe the object which bears them, and so do not pass from a ReplicaSet to its Deployment. */
const OWN_ANNOTATION = /^(deployment\.kubernetes\.io\/|kubectl\.kubernetes\.io\/last-applied-configuration$)/;

export const HISTORIES: Readonly<Record<string, History>> = {
  Deployment: {
    kind: 'ReplicaSet',
    number: ({ metadata }) => Number(metadata.annotations?.[REVISION] ?? 0),
    template(replicaSet): JsonObject {
      const metadata = objectAt(replicaSet, 'spec.template.metadata');
      const labels = without(objectAt(metadata, 'labels'), ['pod-template-hash']);
      return { ...objectAt(replicaSet, 'spec.template'), metadata: { ...metadata, labels } };
    },
    patch(template, replicaSet, live): Patch {
      const annotations = ({ metadata }: KubeObject, own: boolean): [string, string][] =>
        Object.entries(metadata.annotations ?? {}).filter(([key]) => OWN_ANNOTATION.test(key) === own);
      const value = Object.fromEntries([...annotations(live, true), ...annotations(replicaSet, false)]);
      return {
        type: 'json',
        body: [
          { op: 'replace', path: '/spec/template', value: template },
          { op: 'add', path: '/metadata/annotations', value },
        ],
      };
    },
  },
  DaemonSet: {
    kind: 'ControllerRevision',
    number: ({ revision }) => Number(revision),
    template: (revision) => without(objectAt(revision, 'data.spec.template'), ['$patch']),
    patch: (_template, revision) => ({ type: 'strategic-merge', body: objectAt(revision, 'data') }),
  },
};

/**
 * The patch back to the newest revision that is not the present template. That holds also just after an edit,
 * when the controller has yet to record it.
 */
export async function undoPatch(cluster: Cluster, history: History, live: KubeObject): Promise<Patch | undefined> {
  const { namespace, uid } = live.metadata;
  const revisions = await cluster.api(history.kind, 'apps/v1');
  const previous = (await revisions.list({ namespace, labelSelector: selectorText(objectAt(live, 'spec.selector')) }))
    .filter((revision) => objectsAt(revision, 'metadata.ownerReferences').some((owner) => owner.uid === uid))
    .sort((a, b) => history.number(b) - history.number(a))
    .find((revision) => !same(history.template(revision), objectAt(live, 'spec.template')));
  return previous && history.patch(history.template(previous), previous, live);
}
