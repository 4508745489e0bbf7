import { compareText, equals, numericValue } from '../../../modules/values/equality.ts';
import { isDict, isInt, isTruthy, type Value } from '../../../modules/values/value.ts';
import { sorted } from '../operators/compare.ts';
import { getPath } from '../operators/members.ts';
import { iterate } from '../operators/sequence.ts';
import type { Filter } from '../plugins.ts';
import { REQUIRED, withSignature } from '../signature.ts';
import type { Filters } from './arguments.ts';

export const setFilters: Filters = {
  unique: withSignature({ case_sensitive: null, attribute: null }, (input, { case_sensitive, attribute }) => {
    const items = iterate(input);
    // Ansible compares exactly once the list holds a list or dict.
    const exact = isTruthy(case_sensitive) || (attribute === null && items.some(isContainer));
    return distinct(items, (item) => {
      const key = getPath(item, attribute);
      return typeof key === 'string' && !exact ? key.toLowerCase() : key;
    });
  }),
  union: setOperation(() => true),
  intersect: setOperation((inFirst, inSecond) => inFirst && inSecond),
  difference: setOperation((inFirst, inSecond) => inFirst && !inSecond),
  symmetric_difference: setOperation((inFirst, inSecond) => inFirst !== inSecond),
};

/** A set by Python's `==` that also holds lists and dicts, without comparing each pair. */
export class ValueSet {
  private readonly buckets = new Map<string, Value[]>();

  constructor(items: readonly Value[] = []) {
    for (const item of items) this.add(item);
  }

  has(item: Value): boolean {
    return this.buckets.get(fingerprint(item))?.some((member) => equals(member, item)) ?? false;
  }

  /** Whether the item is new. */
  add(item: Value): boolean {
    const key = fingerprint(item);
    const bucket = this.buckets.get(key) ?? [];
    if (bucket.some((member) => equals(member, item))) return false;
    this.buckets.set(key, [...bucket, item]);
    return true;
  }
}

/** Python leaves the order open. Ours is that of first appearance, or rising for integers, as small ones come out there. */
function setOperation(keep: (inFirst: boolean, inSecond: boolean) => boolean): Filter {
  return withSignature({ b: REQUIRED }, (input, { b }) => {
    const [first, second] = [iterate(input), iterate(b)];
    const [firstSet, secondSet] = [new ValueSet(first), new ValueSet(second)];
    const kept = distinct([...first, ...second].filter((item) => keep(firstSet.has(item), secondSet.has(item))));
    return kept.every(isInt) ? sorted(kept) : kept;
  });
}

function distinct(items: readonly Value[], keyOf = (item: Value): Value => item): Value[] {
  const seen = new ValueSet();
  return items.filter((item) => seen.add(keyOf(item)));
}

function isContainer(value: Value): boolean {
  return Array.isArray(value) || isDict(value);
}

/** Equal values have the same fingerprint. */
function fingerprint(value: Value): string {
  if (typeof value === 'string') return value;
  if (Array.isArray(value)) return `[${value.map(fingerprint)}]`;
  if (isDict(value)) return `{${Array.from(value, fingerprint).sort(compareText)}}`;
  const number = numericValue(value);
  return String(number === undefined ? value : Number(number));
}
