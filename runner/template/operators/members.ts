import type { Value } from '../../../modules/values/value.ts';
import { attributeOf } from '../methods/attributes.ts';
import { missingMember, Undefined } from '../undefined.ts';
import { itemOf } from './sequence.ts';

/** Jinja's `owner[key]`: the item, else the attribute, else `Undefined`. */
export function getItem(owner: Value, key: Value): Value {
  if (owner instanceof Undefined) return owner;
  if (key instanceof Undefined) return key.fail();
  const item = itemOf(owner, key);
  if (item !== undefined) return item;
  const attribute = typeof key === 'string' ? attributeOf(owner, key) : undefined;
  return attribute === undefined ? missingMember(owner, key) : attribute;
}

/** Jinja's `owner.name`: the attribute, else the item, else `Undefined`. */
export function getAttribute(owner: Value, name: string): Value {
  const attribute = attributeOf(owner, name);
  return attribute === undefined ? getItem(owner, name) : attribute;
}

/** Follows an `attribute=` argument such as `metadata.name` or `ports.0`. */
export function getPath(owner: Value, path: Value): Value {
  return pathKeys(path).reduce(getItem, owner);
}

export function pathKeys(path: Value): Value[] {
  if (typeof path !== 'string') return path === null ? [] : [path];
  return path.split('.').map((part) => (/^\d+$/.test(part) ? Number(part) : part));
}
