import { Bytes } from '../../../modules/values/bytes.ts';
import { CalendarDate, DateTime } from '../../../modules/values/datetime.ts';
import { InputError } from '../../../modules/values/errors.ts';
import { TimeDelta } from '../../../modules/values/timedelta.ts';
import {
  Float,
  type Int,
  isDict,
  isInt,
  narrowInt,
  Range,
  Tuple,
  tuple,
  typeName,
  type Value,
} from '../../../modules/values/value.ts';
import { withForced } from '../evaluate/forced.ts';
import { attempt } from '../evaluate/pending.ts';
import { isContainer } from '../evaluate/settled.ts';
import { asFraction } from '../format/decimal.ts';
import { type Call, Callable } from '../objects/object.ts';
import { bitLength } from '../operators/arithmetic.ts';
import { truncate } from '../operators/numbers.ts';
import { attributeOfData } from './data.ts';
import { DICT_METHODS } from './dict.ts';
import { decode } from './encoding.ts';
import { LIST_METHODS, TUPLE_METHODS } from './list.ts';
import { type Methods, method, text } from './method.ts';
import { STRING_METHODS } from './string.ts';
import { DATE_METHODS, DATETIME_METHODS, TIMEDELTA_METHODS } from './time.ts';

export const MUTATING_METHODS: ReadonlySet<string> = new Set(
  '__setitem__ append clear extend insert pop popitem remove reverse setdefault sort update'.split(' '),
);

/** Python's `getattr`. Only what these tables name can be reached. */
export function attributeOf(owner: Value, name: string): Value | undefined {
  if (isDict(owner)) return bound(DICT_METHODS, owner, name);
  if (typeof owner === 'string') return bound(STRING_METHODS, owner, name);
  const data = attributeOfData(owner, name);
  if (data !== undefined) return data;
  if (Array.isArray(owner)) {
    return bound(owner instanceof Tuple || owner instanceof Range ? TUPLE_METHODS : LIST_METHODS, owner, name);
  }
  if (isInt(owner)) return bound(INT_METHODS, owner, name);
  if (owner instanceof Float) return bound(FLOAT_METHODS, owner, name);
  if (owner instanceof Bytes) return bound(BYTES_METHODS, owner, name);
  if (owner instanceof DateTime) return bound(DATETIME_METHODS, owner, name);
  if (owner instanceof CalendarDate) return bound(DATE_METHODS, owner, name);
  return owner instanceof TimeDelta ? bound(TIMEDELTA_METHODS, owner, name) : undefined;
}

const INT_METHODS: Methods<Int> = {
  bit_length: method({}, (self) => (self === 0 ? 0 : bitLength(BigInt(self)))),
  bit_count: method({}, (self) => self.toString(2).replace(/[^1]/g, '').length),
  is_integer: method({}, () => true),
  as_integer_ratio: method({}, (self) => tuple([self, 1])),
};

const FLOAT_METHODS: Methods<Float> = {
  is_integer: method({}, (self) => Number.isInteger(self.value)),
  as_integer_ratio: method({}, (self) => {
    // This refuses infinity and NaN.
    truncate(self.value);
    return tuple(asFraction(self.value).map(narrowInt));
  }),
};

const BYTES_METHODS: Methods<Bytes> = {
  decode: method({ encoding: 'utf-8', errors: 'strict' }, (self, { encoding, errors }) =>
    decode(self, text(encoding), text(errors)),
  ),
  hex: method({ sep: '' }, (self, { sep }) => (self.buffer.toString('hex').match(/../g) ?? []).join(text(sep))),
};

class BoundMethod extends Callable {
  override readonly typeName = 'builtin_function_or_method';
}

function bound<Self extends Value>(methods: Methods<Self>, owner: Self, name: string): Value | undefined {
  const apply = Object.hasOwn(methods, name) ? methods[name] : undefined;
  if (!apply) return undefined;
  const rethrow = (error: unknown): never => {
    if (error instanceof InputError && error.constructor === InputError && !error.place) {
      throw new InputError(`${typeName(owner)}.${name}(): ${error.message}`);
    }
    throw error;
  };
  const call: Call = (args, named, { values, surroundings: { env } }) =>
    attempt(() => {
      if (typeof owner === 'string')
        return withForced(args, named, values, (args, named) => apply(owner, args, named, values, env));
      // What stands in for a list or dict is of the same type.
      return apply(values.open(owner) as Self, args, named, values, env);
    }, rethrow);
  return new BoundMethod(call, false, isContainer(owner));
}
