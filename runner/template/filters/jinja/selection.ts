import { InputError } from '../../../../modules/values/errors.ts';
import { str } from '../../../../modules/values/text.ts';
import { isTruthy, type Value } from '../../../../modules/values/value.ts';
import type { LazyValues } from '../../evaluate/lazy.ts';
import { after, filterEach, mapEach, type Pending, reduceEach } from '../../evaluate/pending.ts';
import { bare } from '../../marked-text.ts';
import { pathKeys } from '../../operators/members.ts';
import type { Filter } from '../../plugins.ts';
import { bind, REQUIRED } from '../../signature.ts';
import { defined, Undefined } from '../../undefined.ts';
import { type Filters, keepingMarks, takingUndefined } from '../arguments.ts';

export const selectionFilters: Filters = {
  map: overItems((items, [name, ...args], named, context) => {
    if (name !== undefined)
      return mapEach(items, (item) => context.values.held(context.callFilter(str(bare(name)), item, args, named)));
    if (!named.has('attribute')) throw new InputError('map requires a filter argument');
    const { attribute, default: fallback } = bind({ attribute: REQUIRED, default: null }, [], named);
    return mapEach(items, attributeReader(bare(attribute), context.values, fallback));
  }),
  select: selecting(true, false),
  reject: selecting(false, false),
  selectattr: selecting(true, true),
  rejectattr: selecting(false, true),
};

/** Reads an `attribute=` argument, such as `metadata.name`, from an item. A `fallback` of None is none. */
export function attributeReader(
  path: Value,
  values: LazyValues,
  fallback: Value = null,
): (item: Value) => Pending<Value> {
  const keys = pathKeys(defined(path));
  const step = (owner: Value, key: Value): Pending<Value> =>
    after(values.item(owner, key), (found) =>
      found instanceof Undefined && fallback !== null ? fallback : values.held(found),
    );
  return (item) => reduceEach(keys, item, step);
}

function selecting(wanted: boolean, byAttribute: boolean): Filter {
  return overItems((items, given, named, context) => {
    const [path, name, ...args] = byAttribute ? given : [null, ...given];
    if (path === undefined) throw new InputError('Missing parameter for attribute name');
    const read = attributeReader(bare(path), context.values);
    const test = (value: Value): Pending<boolean> =>
      name === undefined ? isTruthy(context.values.open(value)) : context.callTest(str(bare(name)), value, args, named);
    return filterEach(items, (item) => after(after(read(item), test), (held) => held === wanted));
  });
}

type Rest = Parameters<Filter> extends [Value, ...infer Others] ? Others : never;

/** Anything falsy, even None, counts as an empty list. An undefined argument matters only if it is used. */
function overItems(apply: (items: Value[], ...rest: Rest) => Pending<Value>): Filter {
  return keepingMarks(
    takingUndefined((input, args, named, context) => {
      if (!isTruthy(context.values.open(input))) return [];
      return after(context.values.items(input), (items) => apply(items, args, named, context));
    }),
  );
}
