import { equals, keyIn } from '../values/equality.ts';
import { Float, isDict, typeName, type Value } from '../values/value.ts';

/** Whether two values are the same data. Unlike in Python, `1`, `1.0` and `true` all differ, and NaN is itself. */
export function same(left: Value | undefined, right: Value | undefined): boolean {
  if (left === right) return true;
  if (left === undefined || right === undefined) return false;
  if (Array.isArray(left) && Array.isArray(right)) {
    return left.length === right.length && left.every((item, index) => same(item, right[index]));
  }
  if (isDict(left) && isDict(right)) {
    return left.size === right.size && [...left].every(([key, item]) => same(item, right.get(keyIn(right, key))));
  }
  if (left instanceof Float && right instanceof Float) return Object.is(left.value, right.value);
  return typeName(left) === typeName(right) && equals(left, right);
}
