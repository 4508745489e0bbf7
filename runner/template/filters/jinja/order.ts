import { equals } from '../../../../modules/values/equality.ts';
import { InputError } from '../../../../modules/values/errors.ts';
import { isDict, isTruthy, tuple, typeName, type Value } from '../../../../modules/values/value.ts';
import type { LazyValues } from '../../evaluate/lazy.ts';
import { after, mapEach, type Pending } from '../../evaluate/pending.ts';
import { namedTuple } from '../../methods/data.ts';
import { compare } from '../../operators/compare.ts';
import type { Filter } from '../../plugins.ts';
import { REQUIRED, withSignature } from '../../signature.ts';
import { Undefined } from '../../undefined.ts';
import { choose, type Filters, lazily } from '../arguments.ts';
import { attributeReader } from './selection.ts';

interface Keyed {
  readonly item: Value;
  /** What the item is compared by. */
  readonly key: Value;
  /** The same, before its case was dropped. */
  readonly original: Value;
}

export const orderFilters: Filters = {
  sort: lazily(
    withSignature({ reverse: false, case_sensitive: false, attribute: null }, (input, args, { values }) => {
      const paths: Value[] = typeof args.attribute === 'string' ? args.attribute.split(',') : [args.attribute];
      const columns = mapEach(paths, (path) => keyed(input, path, args.case_sensitive, values));
      return after(columns, (all) => {
        const rows = (all[0] ?? []).map((row, index) => ({
          ...row,
          key: all.map((column) => column[index]?.key ?? null),
        }));
        return ordered(rows, args.reverse).map(({ item }) => item);
      });
    }),
  ),
  dictsort: lazily(
    withSignature({ case_sensitive: false, by: 'key', reverse: false }, (input, args, { values }) => {
      const dict = values.open(input);
      if (!isDict(dict)) throw new InputError(`expected a dict, got ${typeName(dict)}`);
      const rows = keyed(
        Array.from(dict, tuple),
        choose({ key: 0, value: 1 }, args.by, 'by'),
        args.case_sensitive,
        values,
      );
      return after(rows, (ready) => ordered(ready, args.reverse).map(({ item }) => item));
    }),
  ),
  min: extreme(-1),
  max: extreme(1),
  groupby: lazily(
    withSignature({ attribute: REQUIRED, default: null, case_sensitive: false }, (input, args, { values }) =>
      after(keyed(input, args.attribute, args.case_sensitive, values, args.default), (rows) => {
        const groups: { key: Value; grouper: Value; list: Value[] }[] = [];
        for (const { item, key, original } of ordered(rows, false)) {
          const last = groups.at(-1);
          if (last && equals(last.key, key)) last.list.push(item);
          else groups.push({ key, grouper: original, list: [item] });
        }
        return groups.map(({ grouper, list }) => namedTuple({ grouper, list }));
      }),
    ),
  ),
};

function extreme(direction: number): Filter {
  return lazily(
    withSignature({ case_sensitive: false, attribute: null }, (input, { case_sensitive, attribute }, { values }) =>
      after(keyed(input, attribute, case_sensitive, values), (rows) => {
        if (rows.length === 0) return new Undefined('No aggregated item, sequence was empty.');
        return rows.reduce((best, row) => (direction * compare(row.key, best.key) > 0 ? row : best)).item;
      }),
    ),
  );
}

function keyed(
  input: Value,
  path: Value,
  caseSensitive: Value,
  values: LazyValues,
  fallback?: Value,
): Pending<Keyed[]> {
  const read = attributeReader(path, values, fallback);
  const fold = (key: Value): Value => (typeof key === 'string' && !isTruthy(caseSensitive) ? key.toLowerCase() : key);
  return after(values.items(input), (items) =>
    mapEach(items, (item) => {
      const key = after(read(item), (found) => values.force(found, true));
      return after(key, (original) => ({ item, key: fold(original), original }));
    }),
  );
}

function ordered(rows: readonly Keyed[], reverse: Value): Keyed[] {
  const direction = isTruthy(reverse) ? -1 : 1;
  return rows.toSorted((a, b) => direction * compare(a.key, b.key));
}
