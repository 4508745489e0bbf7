import { equals } from '../../../modules/values/equality.ts';
import { InputError } from '../../../modules/values/errors.ts';
import { isTruthy, type Value } from '../../../modules/values/value.ts';
import type { LazyValues } from '../evaluate/lazy.ts';
import { after, type Pending } from '../evaluate/pending.ts';
import { checkItemCount } from '../limits.ts';
import { unmarked } from '../marked-text.ts';
import { sorted } from '../operators/compare.ts';
import { integer, iterate } from '../operators/sequence.ts';
import { REQUIRED } from '../signature.ts';
import { changing, type Methods, method } from './method.ts';

export const TUPLE_METHODS: Methods<Value[]> = {
  count: method({ value: REQUIRED }, (self, { value }, values) =>
    after(matches(self, value, values), (found) => found.filter(Boolean).length),
  ),
  index: method({ value: REQUIRED, start: 0, stop: Number.MAX_SAFE_INTEGER }, (self, { value, start, stop }, values) =>
    after(matches(self, value, values), (found) => position(found, integer(start), integer(stop))),
  ),
};

export const LIST_METHODS: Methods<Value[]> = {
  ...TUPLE_METHODS,
  append: changing({ object: REQUIRED }, (self, { object }) => self.push(object)),
  clear: changing({}, (self) => self.splice(0)),
  copy: method({}, (self, _, values) => values.copy(self)),
  extend: changing({ iterable: REQUIRED }, (self, { iterable }, values) => {
    const items = [...iterate(values.open(iterable))];
    checkItemCount(self.length + items.length);
    for (const item of items) self.push(item);
  }),
  insert: changing({ index: REQUIRED, object: REQUIRED }, (self, { index, object }) =>
    self.splice(integer(index), 0, object),
  ),
  pop: method({ index: -1 }, (self, { index }, values) => {
    const list = values.writable(self);
    const item = list.at(integer(index));
    if (item === undefined) throw new InputError(list.length === 0 ? 'pop from empty list' : 'pop index out of range');
    list.splice(integer(index), 1);
    return item;
  }),
  remove: changing({ value: REQUIRED }, (self, { value }, values) =>
    after(matches(self, value, values), (found) => self.splice(position(found, 0, self.length), 1)),
  ),
  reverse: changing({}, (self) => self.reverse()),
  sort: changing({ reverse: false }, (self, { reverse }, values) =>
    after(values.forceHeld(self), () => Object.assign(self, sorted(self, unmarked, isTruthy(reverse)))),
  ),
};

function matches(list: Value[], value: Value, values: LazyValues): Pending<boolean[]> {
  return after(values.force(value), (sought) =>
    after(values.force(list), (items) => iterate(items).map((item) => equals(item, sought))),
  );
}

function position(found: readonly boolean[], start: number, stop: number): number {
  const index = found.slice(0, stop).indexOf(true, start);
  if (index < 0) throw new InputError('the value is not in the list');
  return index;
}
