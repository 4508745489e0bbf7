import { isJsonObject, type Json, type JsonObject } from '../../values/json.ts';

export type Metadata = JsonObject & {
  name?: string;
  generateName?: string;
  namespace?: string;
  uid?: string;
  resourceVersion?: string;
  generation?: number;
  creationTimestamp?: string;
  deletionTimestamp?: string;
  labels?: Record<string, string>;
  annotations?: Record<string, string>;
};

/** An object as the API server stores it, or a definition of one. */
export type KubeObject = JsonObject & { apiVersion: string; kind: string; metadata: Metadata };

/** Names one object. The namespace defaults to the context's, and is ignored for a kind that has none. */
export interface Target {
  readonly name?: string | undefined;
  readonly namespace?: string | undefined;
}

export function isKubeObject(value: unknown): value is KubeObject {
  return isJsonObject(value) && typeof value.kind === 'string' && isJsonObject(value.metadata);
}

/** `Deployment shop/web` */
export function describeObject(kind: string, { name, namespace }: Target): string {
  return name ? `${kind} ${namespace ? `${namespace}/` : ''}${name}` : kind + (namespace ? ` in ${namespace}` : '');
}

/** An entry whose key came from a user, and so may be `constructor`. */
export function own(object: Json | undefined, key: string): Json | undefined {
  return isJsonObject(object) && Object.hasOwn(object, key) ? object[key] : undefined;
}

/** The value at a dotted path, such as `spec.replicas`. */
export function valueAt(root: Json | undefined, path: string): Json | undefined {
  return path.includes('.') ? path.split('.').reduce(own, root) : own(root, path);
}

/** Text, or nothing where it is missing or empty. A number that YAML read from unquoted digits counts. */
export function textAt(root: Json | undefined, path: string): string | undefined {
  const value = valueAt(root, path);
  return value === undefined || value === '' || typeof value === 'object' ? undefined : String(value);
}

export function numberAt(root: Json | undefined, path: string): number | undefined {
  const value = valueAt(root, path);
  return typeof value === 'number' ? value : undefined;
}

export function objectAt(root: Json | undefined, path: string): JsonObject {
  const value = valueAt(root, path);
  return isJsonObject(value) ? value : {};
}

export function objectsAt(root: Json | undefined, path: string): JsonObject[] {
  const value = valueAt(root, path);
  return Array.isArray(value) ? value.filter(isJsonObject) : [];
}

export function textsAt(root: Json | undefined, path: string): string[] {
  const value = valueAt(root, path);
  return Array.isArray(value) ? value.map(String) : [];
}
