import { type Dict, Float, type Int, isDict, isInt, PythonObject, Range, Tuple, type Value } from './value.ts';

/** Python's `==`. */
export function equals(left: Value, right: Value): boolean {
  if (left === right) return true;
  if (left instanceof PythonObject) return left.equals(right);
  if (right instanceof PythonObject) return right.equals(left);
  if (Array.isArray(left)) {
    return (
      Array.isArray(right) &&
      left instanceof Tuple === right instanceof Tuple &&
      left instanceof Range === right instanceof Range &&
      left.length === right.length &&
      left.every((item, index) => equals(item, right[index] ?? null))
    );
  }
  if (isDict(left)) return isDict(right) && left.size === right.size && holdsAll(right, left);
  const [a, b] = [numericValue(left), numericValue(right)];
  return a !== undefined && b !== undefined && a <= b && a >= b;
}

/** The number that a bool, int or float stands for. */
export function numericValue(value: Value): Int | undefined {
  if (isInt(value)) return value;
  if (value instanceof Float) return value.value;
  return typeof value === 'boolean' ? Number(value) : undefined;
}

/** The key under which `dict` holds, or would hold, `key`: in Python `1`, `1.0` and `True` are one key. */
export function keyIn(dict: Dict, key: Value): Value {
  if (typeof key === 'string' || key === null || dict.has(key)) return key;
  if (isInt(key) && key !== 0 && key !== 1) return key;
  for (const known of dict.keys()) if (equals(known, key)) return known;
  return key;
}

/** Python's order of strings, by code point. JavaScript's `<` compares UTF-16 units. */
export function compareText(left: string, right: string): number {
  let index = 0;
  while (index < left.length && left.charCodeAt(index) === right.charCodeAt(index)) index++;
  return (left.codePointAt(index) ?? -1) - (right.codePointAt(index) ?? -1);
}

function holdsAll(whole: Dict, part: Dict): boolean {
  for (const [key, value] of part) {
    const found = whole.get(keyIn(whole, key));
    if (found === undefined || !equals(value, found)) return false;
  }
  return true;
}
