import { keyIn } from '../../../modules/values/equality.ts';
import { isDict, type Value } from '../../../modules/values/value.ts';
import { Bytes } from '../objects/bytes.ts';
import { missingMember, Undefined } from '../undefined.ts';
import { codePoints } from './sequence.ts';

/** Jinja's `owner[key]`: the item, else the attribute, else `Undefined`. */
export function getItem(owner: Value, key: Value): Value {
  if (owner instanceof Undefined) return owner;
  if (key instanceof Undefined) return key;
  const item = itemOf(owner, key);
  return item === undefined ? missingMember(owner, key) : item;
}

/** Jinja's `owner.name`. */
export function getAttribute(owner: Value, name: string): Value {
  return getItem(owner, name);
}

/** Follows an `attribute=` argument such as `metadata.name` or `ports.0`. */
export function getPath(owner: Value, path: Value): Value {
  if (typeof path !== 'string') return path === null ? owner : getItem(owner, path);
  return path
    .split('.')
    .reduce((found: Value, part) => getItem(found, /^\d+$/.test(part) ? Number(part) : part), owner);
}

function itemOf(owner: Value, key: Value): Value | undefined {
  if (isDict(owner)) return owner.get(keyIn(owner, key));
  if (typeof key !== 'number' && typeof key !== 'boolean') return undefined;
  if (Array.isArray(owner)) return owner.at(Number(key));
  if (typeof owner === 'string') return codePoints(owner).at(Number(key));
  return owner instanceof Bytes ? owner.buffer.at(Number(key)) : undefined;
}
