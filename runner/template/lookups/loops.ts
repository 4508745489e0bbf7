import { InputError } from '../../../modules/values/errors.ts';
import { type Dict, isDict, isTruthy, tuple, type Value } from '../../../modules/values/value.ts';
import { dictFrom, textOf } from '../filters/arguments.ts';
import { dictEntries, recordsOf, subelementsOf } from '../filters/dicts.ts';
import { flatten, product, zipLongest } from '../filters/lists.ts';
import { Random } from '../filters/twister.ts';
import { iterate } from '../operators/sequence.ts';
import { flagOption, type Lookups } from './options.ts';

const SUBELEMENTS =
  'it expects a list of two or three terms: first a dict or a list of records, and second a string, the key in each';

/** The lookups behind the `with_NAME` loops that only rearrange their terms. */
export const loopLookups: Lookups = {
  list: (terms) => terms,
  items: (terms) => spread(terms),
  indexed_items: (terms) => spread(terms).map((item, index) => tuple([index, item])),
  dict: (terms) => terms.flatMap((term) => dictEntries(dictFrom(term, 'with_dict expects a dictionary'))),
  nested: (terms, _named, { older }) => {
    if (terms.length === 0) throw new InputError('it needs at least one list');
    const [first = [], ...others] = terms.map(older ? olderItems : iterate);
    // Each further list opens one more level of the rows so far.
    const rows = others.reduce((done, list) => product([done, list]).map(spread), first);
    return rows.map((row) => spread(iterate(row)));
  },
  together: (terms, _named, { older }) => {
    if (terms.length === 0) throw new InputError('it needs at least one list');
    return zipLongest(terms.map(older ? olderItems : iterate), null).map(spread);
  },
  subelements: ([records = null, path, flags = new Map(), ...extra]) => {
    if (path === undefined || extra.length > 0) {
      throw new InputError(SUBELEMENTS);
    }
    const keys = textOf(path, `${SUBELEMENTS}; the second`).split('.');
    const skipMissing = flagOption(
      dictFrom(flags, 'the third term must be a dict, such as {skip_missing: true}').get('skip_missing') ?? false,
    );
    if (wasSkipped(records)) return [];
    return recordsOf(records, SUBELEMENTS).flatMap((item) => {
      const record = dictFrom(item, 'subelements lookup expects a dictionary');
      if (wasSkipped(record) || (skipMissing && !leadsThroughDicts(record, keys))) return [];
      const rest = without(record, keys);
      return subelementsOf(record, keys, skipMissing).map((element) => tuple([rest, element]));
    });
  },
  random_choice: Object.assign((terms: Value[]) => (terms.length === 0 ? [] : [new Random(null).choice(terms)]), {
    keepsMarks: true,
  }),
};

/** Loops that moved to community.general, and that Ansible still finds by their short names. */
export const communityLoopLookups: Lookups = {
  cartesian: (terms) => {
    if (terms.length === 0) throw new InputError('it needs at least one list');
    return product(terms.map(asList)).map(spread);
  },
  flattened: (terms) => flatten(terms, Infinity, false),
};

function asList(term: Value): Value[] {
  return Array.isArray(term) ? term : [term];
}

/** In 2.18 a text or a number is one item. */
function olderItems(term: Value): readonly Value[] {
  return isDict(term) ? iterate(term) : asList(term);
}

function spread(items: readonly Value[]): Value[] {
  return flatten(items, 1, false);
}

function wasSkipped(result: Value): boolean {
  return isDict(result) && isTruthy(result.get('skipped') ?? false);
}

function leadsThroughDicts(value: Value | undefined, [key, ...deeper]: readonly string[]): boolean {
  return key === undefined || (isDict(value) && leadsThroughDicts(value.get(key), deeper));
}

function without(record: Dict, [key = '', ...deeper]: readonly string[]): Dict {
  const copy = new Map(record);
  const inner = record.get(key);
  if (deeper.length > 0 && isDict(inner)) copy.set(key, without(inner, deeper));
  else copy.delete(key);
  return copy;
}
