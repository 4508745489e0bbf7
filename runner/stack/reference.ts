import type { Api } from '../../modules/kubernetes/client/cluster.ts';
import type { Release } from '../../modules/kubernetes/client/release.ts';
import { describeObject, type Target } from '../../modules/kubernetes/model/object.ts';
import { groupOf } from '../../modules/kubernetes/model/resource-type.ts';

/** Names one object or Helm release. */
export interface Reference {
  /** The API server's URL. In a record, empty for the cluster that holds the record. */
  readonly cluster: string;
  readonly apiVersion: string;
  readonly kind: string;
  readonly namespace: string | undefined;
  readonly name: string;
}

const RELEASE = { apiVersion: 'helm.sh/v3', kind: 'Release' };

export function referTo(cluster: string, { type }: Pick<Api, 'type'>, { namespace, name = '' }: Target): Reference {
  // Asking for a project makes one.
  const kind = type.kind === 'ProjectRequest' ? 'Project' : type.kind;
  return { cluster, apiVersion: type.apiVersion, kind, namespace: type.namespaced ? namespace : undefined, name };
}

export function referToRelease(cluster: string, { namespace, name }: Release): Reference {
  return { cluster, ...RELEASE, namespace, name };
}

/** Only the fields of a reference. */
export function referenceOf({ cluster, apiVersion, kind, namespace, name }: Reference): Reference {
  return { cluster, apiVersion, kind, namespace, name };
}

export function isRelease({ apiVersion, kind }: Reference): boolean {
  return apiVersion === RELEASE.apiVersion && kind === RELEASE.kind;
}

export function isNamespace({ apiVersion, kind }: Pick<Reference, 'apiVersion' | 'kind'>): boolean {
  return kind === 'Namespace' ? apiVersion === 'v1' : kind === 'Project' && apiVersion === 'project.openshift.io/v1';
}

/** The same in every version of a kind. */
export function kindKey({ cluster, apiVersion, kind }: Omit<Reference, 'name' | 'namespace'>): string {
  return `${cluster} ${groupOf(apiVersion)} ${kind}`;
}

export function keyOf(reference: Reference): string {
  return `${kindKey(reference)} ${reference.namespace ?? ''} ${reference.name}`;
}

/** `Deployment shop/web`, with its cluster unless that is the stack's own. */
export function describe(reference: Reference): string {
  const kind = isRelease(reference) ? 'Helm release' : reference.kind;
  return describeObject(kind, reference) + (reference.cluster && ` on ${reference.cluster}`);
}
