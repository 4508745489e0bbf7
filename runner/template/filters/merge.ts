import { equals, keyIn } from '../../../modules/values/equality.ts';
import { InputError } from '../../../modules/values/errors.ts';
import { type Dict, isDict, isTruthy, typeName, type Value } from '../../../modules/values/value.ts';
import { unmarked } from '../marked-text.ts';
import { sorted } from '../operators/compare.ts';
import { hashable } from '../operators/sequence.ts';
import type { Filter, Named } from '../plugins.ts';
import { defined } from '../undefined.ts';
import { withKeysOf } from '../vault-keys.ts';
import { choose, dictFrom, listFrom, movingMembers, textOf } from './arguments.ts';
import { flatten } from './lists.ts';
import { ValueSet } from './sets.ts';

type ListMerge = (older: Value[], newer: Value[]) => Value[];

interface Merging {
  readonly recursive: boolean;
  readonly lists: ListMerge;
}

const LIST_MERGES: Readonly<Record<string, ListMerge>> = {
  replace: (_older, newer) => newer,
  keep: (older) => older,
  append: (older, newer) => [...older, ...newer],
  prepend: (older, newer) => [...newer, ...older],
  append_rp: (older, newer) => [...without(older, newer), ...newer],
  prepend_rp: (older, newer) => [...newer, ...without(older, newer)],
};

export const combine: Filter = movingMembers((input, others, named) => {
  const merging = readMerging(named);
  const dicts = flatten([input, ...others], 1, true);
  if (dicts.length === 0) return new Map();
  // From the right, as in Ansible: it decides what a value that is no dict hides.
  return dicts.reduceRight((newer, older) => {
    if (isDict(older) && isDict(newer)) return merge(older, newer, merging);
    throw new InputError(
      `failed to combine: both must be dicts, not a '${typeName(older)}' and a '${typeName(newer)}'`,
    );
  });
});

export const listsMergeBy: Filter = (input, args, named) => {
  const merging = readMerging(named);
  const lists = [input, ...args.slice(0, -1)]
    .map((list) => listFrom(list, 'every argument before the index must be a list'))
    .flatMap((list) => (list.every(Array.isArray) ? list : [list]));
  if (lists.length < 2) return lists[0] ?? [];
  const index = textOf(args.at(-1) ?? null, 'the argument after the lists');
  return lists.reduceRight((newer, older) => {
    const merged = new Map<Value, Dict>();
    for (const item of older.concat(newer)) {
      const dict = dictFrom(item, 'the elements of the lists must be dictionaries');
      const key = dict.get(index);
      if (key !== undefined) merged.set(hashable(key), merge(merged.get(key) ?? new Map(), dict, merging));
    }
    return sorted([...merged.keys()]).map((key) => merged.get(key) ?? null);
  });
};

function readMerging(named: Named): Merging {
  if ([...named.keys()].some((name) => name !== 'recursive' && name !== 'list_merge')) {
    throw new InputError('it takes no argument by name but recursive and list_merge');
  }
  return {
    recursive: isTruthy(named.get('recursive') ?? false),
    lists: choose(LIST_MERGES, named.get('list_merge') ?? 'replace', "'list_merge' argument"),
  };
}

function merge(older: Dict, newer: Dict, merging: Merging): Dict {
  // Equal dicts are not merged, so their lists are not doubled.
  if (older.size === newer.size && equals(unmarked(older), unmarked(newer))) return withKeysOf(newer, new Map(newer));
  const merged = withKeysOf(newer, withKeysOf(older, new Map(older)));
  for (const [written, given] of newer) {
    const key = keyIn(older, written);
    const [before, value] = [defined(older.get(key) ?? null), defined(given)];
    if (merging.recursive && isDict(before) && isDict(value)) merged.set(key, merge(before, value, merging));
    else merged.set(key, Array.isArray(before) && Array.isArray(value) ? merging.lists(before, value) : value);
  }
  return merged;
}

function without(items: Value[], unwanted: Value[]): Value[] {
  const set = new ValueSet(unwanted.map(unmarked));
  return items.filter((item) => !set.has(unmarked(item)));
}
