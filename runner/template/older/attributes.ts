import { InputError } from '../../../modules/values/errors.ts';
import { isDict, typeName, type Value } from '../../../modules/values/value.ts';
import { holds } from '../evaluate/binary.ts';
import { DICT_METHODS } from '../methods/dict.ts';
import { type Call, Callable, Holder } from '../objects/object.ts';
import { integer, length } from '../operators/sequence.ts';
import type { TemplateSurroundings } from '../plugins.ts';
import { Undefined } from '../undefined.ts';
import { olderTypeName } from './type-names.ts';

const METHODS: Readonly<Record<string, (owner: Value) => Call>> = {
  __len__:
    (owner) =>
    (_args, _named, { values }) =>
      length(values.open(owner)),
  __contains__:
    (owner) =>
    ([item = null], _named, { values }) =>
      holds('in', item, owner, values),
  __getitem__:
    (owner) =>
    ([key = null], _named, { values }) =>
      values.item(owner, key),
  __setitem__:
    (owner) =>
    ([key = null, value = null], named, { values, surroundings }) => {
      const self = values.open(owner);
      if (isDict(self)) return DICT_METHODS.update?.(self, [[[key, value]]], named, values, surroundings.env) ?? null;
      if (!Array.isArray(self) || self.at(integer(key)) === undefined)
        throw new InputError(`'${typeName(self)}' object has no such item to assign`);
      values.writable(self).splice(integer(key), 1, value);
      return null;
    },
};

/** The special attributes that old roles use. Ansible 2.20 hides them. */
export function specialAttribute(owner: Value, name: string, surroundings: TemplateSurroundings): Value | undefined {
  if (!name.startsWith('__') || owner instanceof Undefined) return undefined;
  if (name === '__class__')
    return new Holder('type', (attribute) =>
      attribute === '__name__' ? olderTypeName(owner, surroundings) : undefined,
    );
  const method = Object.hasOwn(METHODS, name) ? METHODS[name] : undefined;
  return method && new Callable(method(owner));
}
