import type { Value } from '../../../modules/values/value.ts';
import type { LazyValues } from '../../template/evaluate/lazy.ts';
import { type Container, isContainer, Walk } from '../../template/evaluate/settled.ts';

/** Fewer values than this cross faster than Python can ask for them. */
const LARGE = 100;

const numbers = new WeakMap<object, number>();
let count = 0;

/**
 * Names a large list or dict, so that a worker which has it need not be sent it again. held.py is the other side.
 * Plain data keeps its name for as long as it lives. What has templates in it is the same only within one template.
 */
export function heldName(value: Value, values: LazyValues): string | undefined {
  if (!isContainer(value) || values.owned?.has(value)) return undefined;
  if (!numbers.has(value) && sizeUpTo(LARGE, value) < LARGE) return undefined;
  if (new Walk(values).isSettled(value, 0)) return String(numberOf(value));
  // The first change to any member makes a copy.
  return `${numberOf(value)} ${numberOf(values)} ${values.copies?.size}`;
}

export function numberOf(object: object): number {
  const number = numbers.get(object) ?? ++count;
  numbers.set(object, number);
  return number;
}

function sizeUpTo(limit: number, container: Container): number {
  let size = 1;
  for (const member of container.values()) {
    if (size >= limit) break;
    size += isContainer(member) ? sizeUpTo(limit - size, member) : 1;
  }
  return size;
}
