import { type KubeObject, objectsAt, textAt } from '../../../modules/kubernetes/model/object.ts';

/** An object that a sandbox starts with. */
export interface Seed {
  readonly object: KubeObject;
  /** The file or cluster that it came from. */
  readonly origin: string;
  /** A refusal of it is told, and does not stop the start. */
  readonly dispensable?: boolean;
}

export function isDefinition({ kind, apiVersion }: KubeObject): boolean {
  return kind === 'CustomResourceDefinition' && apiVersion.startsWith('apiextensions.k8s.io/');
}

/** The server's words, if a CRD is not served because another has one of its names. */
export function nameClash(definition: KubeObject | undefined): string | undefined {
  const names = objectsAt(definition, 'status.conditions').find(({ type }) => type === 'NamesAccepted');
  return names?.status === 'False' ? textAt(names, 'message') : undefined;
}
