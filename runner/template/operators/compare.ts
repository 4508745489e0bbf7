import { Bytes } from '../../../modules/values/bytes.ts';
import { compareText, equals, numericValue } from '../../../modules/values/equality.ts';
import { InputError } from '../../../modules/values/errors.ts';
import { Tuple, typeName, type Value } from '../../../modules/values/value.ts';
import { defined } from '../undefined.ts';
import { timeBetween } from './time.ts';

/** Python's order: negative, zero or positive, and NaN beside a NaN. Throws where Python has no order. */
export function compare(left: Value, right: Value, operator = '<'): number {
  if (typeof left === 'string' && typeof right === 'string') return compareText(left, right);
  const [a, b] = [numericValue(left), numericValue(right)];
  if (a !== undefined && b !== undefined) return a < b ? -1 : a > b ? 1 : a <= b ? 0 : Number.NaN;
  if (Array.isArray(left) && Array.isArray(right) && left instanceof Tuple === right instanceof Tuple) {
    const at = left.findIndex((item, index) => index < right.length && !equals(item, right[index] ?? null));
    return at < 0 ? left.length - right.length : compare(left[at] ?? null, right[at] ?? null, operator);
  }
  if (left instanceof Bytes && right instanceof Bytes) return Buffer.compare(left.buffer, right.buffer);
  const gap = timeBetween(left, right);
  if (gap !== undefined) return Number(gap);
  const types = `'${typeName(defined(left))}' and '${typeName(defined(right))}'`;
  throw new InputError(`'${operator}' not supported between instances of ${types}`);
}

/** Python's `sorted`. */
export function sorted(
  items: readonly Value[],
  key: (item: Value) => Value = (item) => item,
  reverse = false,
): Value[] {
  const direction = reverse ? -1 : 1;
  return items
    .map((item) => ({ item, key: key(item) }))
    .sort((a, b) => direction * compare(a.key, b.key))
    .map(({ item }) => item);
}
