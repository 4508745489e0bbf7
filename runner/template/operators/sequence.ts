import { Bytes } from '../../../modules/values/bytes.ts';
import { equals, keyIn } from '../../../modules/values/equality.ts';
import { InputError } from '../../../modules/values/errors.ts';
import { isDict, isInt, Tuple, tuple, typeName, type Value } from '../../../modules/values/value.ts';
import { BLANK, defined } from '../undefined.ts';

const SURROGATE = /[\ud800-\udfff]/;

/** What Python's `for` would visit. A list is returned as it is, so copy it before changing it. */
export function iterate(value: Value): readonly Value[] {
  if (Array.isArray(value)) return value;
  if (typeof value === 'string') return [...value];
  if (isDict(value)) return [...value.keys()];
  if (value instanceof Bytes) return [...value.buffer];
  if (value === BLANK) return [];
  throw new InputError(`'${typeName(defined(value))}' object is not iterable`);
}

export function isIterable(value: Value): boolean {
  return Array.isArray(value) || typeof value === 'string' || isDict(value) || value instanceof Bytes;
}

/** Python's `len`. */
export function length(value: Value): number {
  if (Array.isArray(value)) return value.length;
  if (typeof value === 'string') return codePoints(value).length;
  if (isDict(value)) return value.size;
  if (value instanceof Bytes) return value.buffer.length;
  if (value === BLANK) return 0;
  throw new InputError(`object of type '${typeName(defined(value))}' has no len()`);
}

/** A text indexed as Python does, by code point. */
export function codePoints(text: string): string | string[] {
  return SURROGATE.test(text) ? [...text] : text;
}

/** Python's `owner[key]`, or nothing if there is no such item. */
export function itemOf(owner: Value, key: Value): Value | undefined {
  if (isDict(owner)) return owner.get(keyIn(owner, key));
  if (typeof key !== 'number' && typeof key !== 'boolean') return undefined;
  if (Array.isArray(owner)) return owner.at(Number(key));
  if (typeof owner === 'string') return codePoints(owner).at(Number(key));
  return owner instanceof Bytes ? owner.buffer.at(Number(key)) : undefined;
}

/** Python's `item in container`. */
export function contains(container: Value, item: Value): boolean {
  if (Array.isArray(container)) {
    const isText = typeof item === 'string';
    return container.some((member) => (isText && typeof member === 'string' ? member === item : equals(member, item)));
  }
  if (isDict(container)) return container.has(keyIn(container, hashable(item)));
  if (typeof container === 'string') {
    if (typeof item === 'string') return container.includes(item);
    throw new InputError(`'in <string>' requires string as left operand, not ${typeName(defined(item))}`);
  }
  if (container instanceof Bytes) return container.buffer.includes(item instanceof Bytes ? item.buffer : integer(item));
  throw new InputError(`argument of type '${typeName(defined(container))}' is not iterable`);
}

/** The value, if Python would take it as a dict's key. */
export function hashable(value: Value): Value {
  if (value instanceof Tuple) value.forEach(hashable);
  else if (Array.isArray(value) || isDict(value)) throw new InputError(`unhashable type: '${typeName(value)}'`);
  return defined(value);
}

/** An index, count or width: an int or a bool. */
export function integer(value: Value): number {
  if (isInt(value) || typeof value === 'boolean') return Number(value);
  throw new InputError(`'${typeName(defined(value))}' object cannot be interpreted as an integer`);
}

/** Python's `value[start:stop:step]`. */
export function slice(value: Value, start: Value, stop: Value, step: Value): Value {
  if (typeof value === 'string') {
    const points = codePoints(value);
    if (typeof points === 'string' && step === null) return points.slice(bound(start), bound(stop));
    return sliceItems([...points], start, stop, step).join('');
  }
  if (value instanceof Bytes) return new Bytes(Buffer.from(sliceItems([...value.buffer], start, stop, step)));
  if (!Array.isArray(value)) throw new InputError(`'${typeName(defined(value))}' object cannot be sliced`);
  const items = sliceItems(value, start, stop, step);
  return value instanceof Tuple ? tuple(items) : items;
}

function sliceItems<Item>(items: readonly Item[], start: Value, stop: Value, step: Value): Item[] {
  const [from, to, stride = 1] = [bound(start), bound(stop), bound(step)];
  if (stride === 0) throw new InputError('slice step cannot be zero');
  const mirror = (index: number | undefined): number | undefined => (index === undefined ? index : -1 - index);
  const run = stride > 0 ? items.slice(from, to) : items.toReversed().slice(mirror(from), mirror(to));
  return Math.abs(stride) === 1 ? run : run.filter((_, index) => index % stride === 0);
}

function bound(value: Value): number | undefined {
  return value === null ? undefined : integer(value);
}
