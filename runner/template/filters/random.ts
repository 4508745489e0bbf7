import { InputError } from '../../../modules/values/errors.ts';
import { isInt, isTruthy, narrowInt, type Value } from '../../../modules/values/value.ts';
import { isIterable, iterate } from '../operators/sequence.ts';
import { withSignature } from '../signature.ts';
import { type Filters, movingMembers, wrongType } from './arguments.ts';
import { Random } from './twister.ts';

export const randomFilters: Filters = {
  random: movingMembers(
    withSignature({ start: null, step: null, seed: null }, (input, { start, step, seed }) => {
      const random = new Random(seed);
      if (isInt(input)) return randomInRange(random, whole(start, 0n), BigInt(input), whole(step, 1n));
      if (!Array.isArray(input) && typeof input !== 'string') {
        throw wrongType('random can only be used on a list, text or integer', input);
      }
      if (isTruthy(start) || isTruthy(step))
        throw new InputError('start and step can only be used when the input is an integer');
      return random.choice(iterate(input));
    }),
  ),
  shuffle: movingMembers(
    withSignature({ seed: null }, (input, { seed }) => {
      if (!isIterable(input)) return input;
      const random = new Random(isTruthy(seed) ? seed : null);
      const items = [...iterate(input)];
      for (let last = items.length - 1; last > 0; last--) {
        const other = Number(random.below(BigInt(last + 1)));
        [items[last], items[other]] = [items[other] ?? null, items[last] ?? null];
      }
      return items;
    }),
  ),
};

function randomInRange(random: Random, start: bigint, stop: bigint, step: bigint): Value {
  const count = (stop - start + step - (step > 0n ? 1n : -1n)) / step;
  if (count <= 0n) throw new InputError(`there is no number from ${start} up to ${stop} in steps of ${step}`);
  return narrowInt(start + step * random.below(count));
}

function whole(value: Value, fallback: bigint): bigint {
  if (!isTruthy(value)) return fallback;
  if (isInt(value)) return BigInt(value);
  throw wrongType('start and step must be integers', value);
}
