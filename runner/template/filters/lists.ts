import { InputError } from '../../../modules/values/errors.ts';
import { isTruthy, tuple, type Value } from '../../../modules/values/value.ts';
import { checkItemCount } from '../limits.ts';
import { integer, iterate } from '../operators/sequence.ts';
import { bind, REQUIRED, withSignature } from '../signature.ts';
import { defined } from '../undefined.ts';
import { type Filters, numberFrom } from './arguments.ts';

type List = readonly Value[];

export const listFilters: Filters = {
  flatten: withSignature({ levels: null, skip_nulls: true }, (input, { levels, skip_nulls }) =>
    flatten(
      iterate(input),
      levels === null ? Infinity : numberFrom(levels, 'levels must be a number'),
      isTruthy(skip_nulls),
    ),
  ),
  zip: (input, others, named) => {
    const lists = [input, ...others].map(iterate);
    const lengths = lists.map((list) => list.length);
    if (isTruthy(bind({ strict: false }, [], named).strict) && new Set(lengths).size > 1) {
      throw new InputError(`the lists must be of one length, but have ${lengths.join(', ')} items`);
    }
    return zipLongest(lists, null, Math.min(...lengths));
  },
  zip_longest: (input, others, named) =>
    zipLongest([input, ...others].map(iterate), bind({ fillvalue: null }, [], named).fillvalue),
  product: (input, others, named) => {
    const lists = [input, ...others].map(iterate);
    const repeat = size(bind({ repeat: 1 }, [], named).repeat, 'repeat');
    return product(Array.from({ length: repeat }, () => lists).flat()).map(tuple);
  },
  permutations: withSignature({ r: null }, (input, { r }) => {
    const items = iterate(input);
    return selections(items, r === null ? items.length : size(r, 'r'), true);
  }),
  combinations: withSignature({ r: REQUIRED }, (input, { r }) => selections(iterate(input), size(r, 'r'), false)),
};

export function flatten(items: List, levels: number, skipNulls: boolean): Value[] {
  return items.flatMap((item) => {
    if (skipNulls && (defined(item) === null || item === 'None' || item === 'null')) return [];
    return Array.isArray(item) && levels >= 1 ? flatten(item, levels - 1, skipNulls) : [item];
  });
}

export function zipLongest(
  lists: readonly List[],
  fill: Value,
  length = Math.max(...lists.map((list) => list.length)),
): Value[][] {
  return Array.from({ length }, (_, index) =>
    tuple(lists.map((list) => (index < list.length ? (list[index] ?? null) : fill))),
  );
}

export function product(lists: readonly List[]): Value[][] {
  const count = lists.reduce((total, list) => (list.length === 0 ? 0 : total * list.length), 1);
  checkItemCount(count * lists.length);
  return Array.from({ length: count }, (_, row) => {
    let period = count;
    return lists.map((list) => {
      period /= list.length;
      return list[Math.floor(row / period) % list.length] ?? null;
    });
  });
}

/** Every way to pick `wanted` items, in each order or only in the list's own. */
function selections(items: List, wanted: number, anyOrder: boolean): Value[] {
  if (wanted > items.length) return [];
  let count = 1;
  for (let taken = 0; taken < wanted; taken++) count *= (items.length - taken) / (anyOrder ? 1 : taken + 1);
  checkItemCount(count * wanted);
  const rows: Value[] = [];
  const picked: number[] = [];
  const extend = (): void => {
    if (picked.length === wanted) return void rows.push(tuple(picked.map((index) => items[index] ?? null)));
    const last = items.length - (anyOrder ? 1 : wanted - picked.length);
    for (let index = anyOrder ? 0 : (picked.at(-1) ?? -1) + 1; index <= last; index++) {
      if (anyOrder && picked.includes(index)) continue;
      picked.push(index);
      extend();
      picked.pop();
    }
  };
  extend();
  return rows;
}

function size(value: Value, name: string): number {
  const number = integer(value);
  if (number < 0) throw new InputError(`${name} must be non-negative`);
  checkItemCount(number);
  return number;
}
