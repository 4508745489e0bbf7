import { keyIn } from '../../../modules/values/equality.ts';
import { InputError } from '../../../modules/values/errors.ts';
import { repr } from '../../../modules/values/text.ts';
import { type Dict, isDict, tuple, type Value } from '../../../modules/values/value.ts';
import type { LazyValues } from '../evaluate/lazy.ts';
import { after, each, type Pending } from '../evaluate/pending.ts';
import { bare } from '../marked-text.ts';
import { hashable, iterate } from '../operators/sequence.ts';
import type { Named } from '../plugins.ts';
import { bind, REQUIRED } from '../signature.ts';
import { newKey, withKeysOf } from '../vault-keys.ts';
import { changing, type Methods, method } from './method.ts';

export const DICT_METHODS: Methods<Dict> = {
  clear: changing({}, (self) => self.clear()),
  // Ansible's copy shares no member with its original.
  copy: method({}, (self, _, values) => values.copy(self)),
  fromkeys: method({ iterable: REQUIRED, value: null }, (_, { iterable, value }, values) =>
    after(values.items(iterable), (keys) => {
      const dict: Dict = new Map();
      for (const key of keys) dict.set(newKey(dict, key), value);
      return dict;
    }),
  ),
  get: method({ key: REQUIRED, default: null }, (self, args) => {
    const value = self.get(keyOf(self, args.key));
    return value === undefined ? args.default : value;
  }),
  items: method({}, (self) => Array.from(self, tuple)),
  keys: method({}, (self) => [...self.keys()]),
  values: method({}, (self) => [...self.values()]),
  pop(self, args, named, values) {
    const given = bind({ key: REQUIRED, default: null }, args, named);
    const dict = values.writable(self);
    const key = keyOf(dict, given.key);
    const value = dict.get(key);
    dict.delete(key);
    if (value !== undefined) return value;
    if (args.length + named.size < 2) throw new InputError(`the dict has no key ${repr(key)}`);
    return given.default;
  },
  popitem: method({}, (self, _, values) => {
    const dict = values.writable(self);
    const last = [...dict].at(-1);
    if (!last) throw new InputError('popitem(): dictionary is empty');
    dict.delete(last[0]);
    return tuple(last);
  }),
  setdefault: method({ key: REQUIRED, default: null }, (self, args, values) => {
    const dict = values.writable(self);
    const key = newKey(dict, args.key);
    if (!dict.has(key)) dict.set(key, args.default);
    return dict.get(key) ?? null;
  }),
  update: (self, args, named, values) => after(update(values.writable(self), args, named, values), () => null),
};

/** Python's `dict(...)`. */
export function buildDict(args: readonly Value[], named: Named, values: LazyValues): Pending<Dict> {
  const dict: Dict = values.own(new Map());
  return after(update(dict, args, named, values), () => dict);
}

function update(dict: Dict, args: readonly Value[], named: Named, values: LazyValues): Pending<void> {
  if (args.length > 1) throw new InputError(`expected at most 1 argument, got ${args.length}`);
  const source = values.open(args.length > 0 ? (args[0] ?? null) : []);
  const addPair = (pair: Value, index: number): Pending<unknown> => {
    const parts = iterate(values.open(pair));
    if (parts.length !== 2) {
      throw new InputError(`dictionary update sequence element #${index} has length ${parts.length}; 2 is required`);
    }
    return after(values.hold(parts[0] ?? null), (key) => dict.set(newKey(dict, key), parts[1] ?? null));
  };
  const addAll = (entries: Iterable<[Value, Value]>): void => {
    for (const [key, value] of entries) dict.set(keyIn(dict, key), value);
  };
  if (isDict(source)) withKeysOf(source, dict);
  const added = isDict(source) ? addAll(source) : after(values.items(source), (pairs) => each(pairs, addPair));
  return after(added, () => addAll(named));
}

function keyOf(dict: Dict, key: Value): Value {
  return keyIn(dict, hashable(bare(key)));
}
