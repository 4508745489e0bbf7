import { keyIn } from '../../../modules/values/equality.ts';
import { InputError } from '../../../modules/values/errors.ts';
import { repr, str } from '../../../modules/values/text.ts';
import { type Dict, isDict, isTruthy, tuple, type Value } from '../../../modules/values/value.ts';
import { bare } from '../marked-text.ts';
import { hashable, itemOf } from '../operators/sequence.ts';
import { REQUIRED, withSignature } from '../signature.ts';
import { defined } from '../undefined.ts';
import { dictFrom, type Filters, lazily, listFrom, wrongType } from './arguments.ts';

const ENTRY_NAMES = { key_name: 'key', value_name: 'value' };

export const dictFilters: Filters = {
  dict2items: withSignature(ENTRY_NAMES, (input, { key_name, value_name }, { older }) =>
    dictEntries(
      dictFrom(input, 'dict2items requires a dictionary'),
      key_name,
      value_name,
      older ? (value) => value : defined,
    ),
  ),
  items2dict: withSignature(ENTRY_NAMES, (input, { key_name, value_name }) => {
    const dict: Dict = new Map();
    for (const entry of listFrom(input, 'items2dict requires a list')) {
      if (!Array.isArray(entry)) dictFrom(entry, 'items2dict requires a list of dictionaries');
      const [key, value] = [itemOf(entry, key_name), itemOf(entry, value_name)];
      if (key === undefined || value === undefined) {
        const keys = `${repr(key_name)} and ${repr(value_name)}`;
        throw new InputError(`items2dict requires each dictionary to have ${keys}`);
      }
      dict.set(keyIn(dict, hashable(key)), value);
    }
    return dict;
  }),
  rekey_on_member: withSignature({ key: REQUIRED, duplicates: 'error' }, (input, { key, duplicates }) => {
    if (duplicates !== 'error' && duplicates !== 'overwrite') {
      throw new InputError(`duplicates must be 'error' or 'overwrite', not the unknown value ${repr(duplicates)}`);
    }
    const dict: Dict = new Map();
    for (const item of recordsOf(input, 'the input must be a list or dict')) {
      const member = itemOf(dictFrom(item, 'each item must be a dict'), key);
      if (member === undefined) throw new InputError(`Key ${repr(key)} was not found.`);
      const newKey = keyIn(dict, hashable(member));
      if (dict.has(newKey) && duplicates === 'error') {
        throw new InputError(`Key ${repr(newKey)} is not unique; duplicates='overwrite' keeps the last item`);
      }
      dict.set(newKey, item);
    }
    return dict;
  }),
  subelements: withSignature({ subelements: REQUIRED, skip_missing: false }, (input, { subelements, skip_missing }) => {
    const records = recordsOf(input, 'the input must be a list of dicts, or a dict of them');
    const path =
      typeof subelements === 'string'
        ? subelements.split('.')
        : listFrom(subelements, 'the path must be a list or a string');
    return records.flatMap((record) =>
      subelementsOf(record, path, isTruthy(skip_missing)).map((element) => tuple([record, element])),
    );
  }),
  extract: lazily(
    withSignature({ container: REQUIRED, morekeys: null }, async (input, { container, morekeys }, { values }) => {
      const more = Array.isArray(morekeys) ? await values.items(morekeys) : morekeys === null ? [] : [morekeys];
      let found = container;
      for (const key of [input, ...more]) found = await values.item(found, bare(key));
      return values.held(found);
    }),
  ),
};

export function dictEntries(
  dict: Dict,
  keyName: Value = 'key',
  valueName: Value = 'value',
  check: (value: Value) => Value = defined,
): Dict[] {
  return Array.from(dict, ([key, value]) => new Map<Value, Value>().set(keyName, key).set(valueName, check(value)));
}

/** The list that a path of keys leads to. */
export function subelementsOf(record: Value, path: readonly Value[], skipMissing: boolean): Value[] {
  let found = record;
  for (const key of path) {
    if (!isDict(found) && !(Array.isArray(found) && typeof key === 'number')) {
      throw wrongType(`the key ${str(key)} should point to a dictionary`, found);
    }
    const next = itemOf(found, key);
    if (next === undefined && skipMissing) return [];
    if (next === undefined) throw new InputError(`could not find ${repr(key)} key in one of the items`);
    found = next;
  }
  return listFrom(found, `the key ${repr(path.at(-1) ?? null)} should point to a list`);
}

export function recordsOf(value: Value, demand: string): Value[] {
  return isDict(value) ? [...value.values()] : listFrom(value, demand);
}
