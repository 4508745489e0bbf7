import { isJsonObject, type Json, type JsonObject } from '../../values/json.ts';
import { same, without } from './compare.ts';
import { below, mergeValue, type Position } from './merge.ts';
import { type KubeObject, objectAt, objectsAt, own } from './object.ts';

/** Whether a manager already owns exactly the fields of a definition, with its values: then applying does nothing. */
export function isAlreadyApplied(live: KubeObject, desired: KubeObject, manager: string, root: Position): boolean {
  const entry = objectsAt(live.metadata, 'managedFields').find(
    (item) => item.manager === manager && item.operation === 'Apply' && !item.subresource,
  );
  if (entry?.apiVersion !== desired.apiVersion) return false;
  const metadata = without(desired.metadata, ['name', 'namespace']);
  const stated = without(desired, ['apiVersion', 'kind', 'metadata']);
  if (!same(metadata, {})) stated.metadata = metadata;
  return owns(objectAt(entry, 'fieldsV1'), live, stated, root);
}

/** `fields` is in the FieldsV1 format: `f:NAME` for a field, `k:{KEYS}` for an item of a list. */
function owns(
  fields: Json | undefined,
  live: Json | undefined,
  desired: Json | undefined,
  position: Position,
): boolean {
  if (!isJsonObject(fields) || desired === undefined) return false;
  const names = Object.keys(fields).filter((name) => name !== '.');
  if (names.length === 0) {
    return same(live, isJsonObject(desired) ? desired : mergeValue(live, desired, position));
  }
  if (isJsonObject(desired)) {
    const keys = Object.keys(desired).filter((key) => desired[key] !== undefined);
    return (
      keys.length === names.length &&
      keys.every((key) => owns(fields[`f:${key}`], own(live, key), desired[key], below(position, key)))
    );
  }
  if (!Array.isArray(desired) || !Array.isArray(live)) return false;
  if (desired.length !== names.length || live.length !== names.length) return false;
  return names.every((name) => {
    if (!name.startsWith('k:')) return false;
    const keys: JsonObject = JSON.parse(name.slice(2));
    const at = live.findIndex((item) => Object.keys(keys).every((key) => own(item, key) === keys[key]));
    const defaultProtocol = (keys.protocol ?? 'TCP') === (own(desired[at], 'protocol') ?? 'TCP');
    return defaultProtocol && owns(fields[name], live[at], desired[at], position);
  });
}
