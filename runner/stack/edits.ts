import { type KubeObject, objectsAt, own } from '../../modules/kubernetes/model/object.ts';
import type { ResourceType } from '../../modules/kubernetes/model/resource-type.ts';
import { isJsonObject, type Json } from '../../modules/values/json.ts';
import { contentOf } from './content.ts';
import { differences, type Path } from './fields.ts';

/** A field that someone has changed, and the managers that the server names for it. */
export interface Edit {
  readonly path: Path;
  readonly by: readonly string[];
}

const CONTROL_PLANE =
  /^(?:kube-controller-manager|kube-scheduler|kubelet|k3s|openshift-controller-manager|openshift\.io\/)/;

/** How an object differs from the content that a run left, but for what the control plane has filled in. */
export function editsSince(left: KubeObject, live: KubeObject, type: ResourceType): Edit[] {
  const entries = objectsAt(live.metadata, 'managedFields');
  const managersOf = (path: Path): string[] =>
    entries.filter(({ fieldsV1 }) => owns(fieldsV1, path)).map(({ manager }) => String(manager));
  return differences(left, { ...contentOf(live, type), apiVersion: left.apiVersion })
    .map((path) => ({ path, by: managersOf(path) }))
    .filter(({ by }) => by.length === 0 || !by.every((manager) => CONTROL_PLANE.test(manager)));
}

/** `fields` is in the FieldsV1 format: `f:NAME` for a field, `k:{KEYS}` for an item of a list, `v:VALUE` for one of a set. */
function owns(fields: Json | undefined, [key, ...rest]: Path): boolean {
  if (!isJsonObject(fields)) return false;
  if (key === undefined) return true;
  if (!key.startsWith('[')) return owns(own(fields, `f:${key}`), rest);
  // The list is owned as a whole.
  if (Object.keys(fields).length === 0) return true;
  const parts = key.slice(1, -1).split('/');
  const names = Object.keys(fields).filter((name) => /^[kv]:/.test(name) && parts.every((part) => name.includes(part)));
  return names.some((name) => owns(fields[name], rest));
}
