import { InputError } from '../../../../modules/values/errors.ts';
import { str } from '../../../../modules/values/text.ts';
import { Float, isDict, tuple, type Value } from '../../../../modules/values/value.ts';
import type { LazyValues } from '../../evaluate/lazy.ts';
import { after, mapEach, type Pending } from '../../evaluate/pending.ts';
import { checkItemCount } from '../../limits.ts';
import { bare, marked } from '../../marked-text.ts';
import { joinTexts, reversed } from '../../methods/string-operations.ts';
import { Loop } from '../../objects/loop.ts';
import { add } from '../../operators/arithmetic.ts';
import { realNumber } from '../../operators/numbers.ts';
import { integer, iterate, length } from '../../operators/sequence.ts';
import type { Filter } from '../../plugins.ts';
import { type Bound, REQUIRED, type Signature, withSignature } from '../../signature.ts';
import { Undefined } from '../../undefined.ts';
import { type Filters, keepingMarks, lazily } from '../arguments.ts';
import { attributeReader } from './selection.ts';

export const sequenceFilters: Filters = {
  length: shallow({}, sizeOf),
  count: shallow({}, sizeOf),
  list: shallow({}, (input) => [...iterate(input)]),
  first: shallow({}, (input) => end(input, 0, 'first')),
  last: shallow({}, (input) => end(input, -1, 'last')),
  reverse: shallow({}, (input) => (typeof input === 'string' ? reversed(input) : iterate(input).toReversed())),
  items: shallow({}, (input) => {
    if (!isDict(input)) throw new InputError('Can only get item pairs from a mapping.');
    return Array.from(input, tuple);
  }),
  batch: filling({ linecount: REQUIRED, fill_with: null }, (input, { linecount, fill_with }) => {
    const size = integer(bare(linecount));
    const batches: Value[][] = [[]];
    for (const item of iterate(input)) {
      if (batches.at(-1)?.length === size) batches.push([]);
      batches.at(-1)?.push(item);
    }
    return batches.at(-1)?.length === 0 ? [] : batches.map((batch) => filled(batch, size, fill_with));
  }),
  slice: filling({ slices: REQUIRED, fill_with: null }, (input, { slices, fill_with }) => {
    const [items, count] = [iterate(input), integer(bare(slices))];
    if (count === 0) throw new InputError('division by zero');
    checkItemCount(count);
    const [size, longer] = [Math.floor(items.length / count), items.length % count];
    const start = (column: number): number => column * size + Math.min(column, longer);
    return Array.from({ length: count }, (_, at) => filled(items.slice(start(at), start(at + 1)), size + 1, fill_with));
  }),
  join: shallow({ d: '', attribute: null }, (input, { d, attribute }, values) =>
    after(column(input, attribute, values), (items) => joinTexts(items.map(str), str(d))),
  ),
  sum: shallow({ attribute: null, start: 0 }, (input, { attribute, start }, values) =>
    after(column(input, attribute, values), (items) => sum(values.open(start), items.map(marked))),
  ),
};

/** A filter that sees its input's members unrendered. */
function shallow<Parameters extends Signature>(
  signature: Parameters,
  apply: (input: Value, args: Bound<Parameters>, values: LazyValues) => Pending<Value>,
): Filter {
  return lazily(withSignature(signature, (input, args, { values }) => apply(values.open(input), args, values)));
}

/** As `shallow`, for a filter that passes its `fill_with` on. */
function filling<Parameters extends Signature>(
  signature: Parameters,
  apply: (input: Value, args: Bound<Parameters>) => Value,
): Filter {
  return keepingMarks(shallow(signature, apply));
}

function sizeOf(input: Value): Value {
  return (input instanceof Loop && input.attribute('length')) || length(input);
}

function end(input: Value, index: number, name: string): Value {
  const item = iterate(input).at(index);
  return item === undefined ? new Undefined(`No ${name} item, sequence was empty.`) : item;
}

function filled(items: Value[], size: number, filler: Value): Value[] {
  if (filler === null) return items;
  checkItemCount(size);
  return items.concat(Array.from({ length: size - items.length }, () => filler));
}

function column(input: Value, attribute: Value, values: LazyValues): Pending<Value[]> {
  const read = attributeReader(attribute, values);
  return after(values.items(input), (items) =>
    mapEach(items, (item) => after(read(item), (found) => values.force(found))),
  );
}

function sum(start: Value, items: readonly Value[]): Value {
  if (typeof start === 'string') throw new InputError("sum() can't sum strings: use `join`");
  const all = [start, ...items];
  if (all.every((item) => Array.isArray(item) && item.constructor === Array)) return all.flatMap(iterate);
  const total = items.reduce(add, start);
  if (!(total instanceof Float) || !Number.isFinite(total.value)) return total;
  // Python makes up for what each addition of floats rounds away.
  let [running, lost] = [0, 0];
  for (const item of all) {
    const [number, before] = [Number(realNumber(item)), running];
    running += number;
    lost += Math.abs(before) >= Math.abs(number) ? before - running + number : number - running + before;
  }
  return new Float(running + lost);
}
