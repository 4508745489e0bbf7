import { Bytes } from '../../../modules/values/bytes.ts';
import { InputError } from '../../../modules/values/errors.ts';
import { Float, isInt, type Value } from '../../../modules/values/value.ts';
import { bytesOf, wrongType } from './arguments.ts';

const SIZE = 624;

/** Draws as Python's `random.Random(seed)` does. With a seed of `null`, the system's secure source is used. */
export class Random {
  private readonly word: () => number;

  constructor(seed: Value) {
    this.word =
      seed === null ? () => process.getBuiltinModule('node:crypto').randomInt(2 ** 32) : twister(seedNumber(seed));
  }

  below(limit: bigint): bigint {
    const bits = limit.toString(2).length;
    for (;;) {
      let drawn = 0n;
      for (let done = 0; done < bits; done += 32) {
        drawn |= BigInt(this.word() >>> Math.max(32 - (bits - done), 0)) << BigInt(done);
      }
      if (drawn < limit) return drawn;
    }
  }

  choice<Item>(items: readonly Item[]): Item {
    const item = items.length > 0 ? items[Number(this.below(BigInt(items.length)))] : undefined;
    if (item === undefined) throw new InputError('Cannot choose from an empty sequence');
    return item;
  }

  text(alphabet: string, length: number): string {
    const characters = [...alphabet];
    return Array.from({ length }, () => this.choice(characters)).join('');
  }
}

function seedNumber(seed: Value): bigint {
  if (isInt(seed) || typeof seed === 'boolean') return BigInt(seed) * (BigInt(seed) < 0n ? -1n : 1n);
  if (seed instanceof Float && Number.isFinite(seed.value)) return floatHash(seed.value);
  if (typeof seed !== 'string' && !(seed instanceof Bytes)) throw wrongType('a seed must be text or a number', seed);
  const bytes = bytesOf(seed);
  const digest = process.getBuiltinModule('node:crypto').createHash('sha512').update(bytes).digest('hex');
  return BigInt(`0x${bytes.toString('hex')}${digest}`);
}

/** Python's hash of a float, unsigned: its exact value modulo 2^61 - 1, where halving is multiplying by 2^60. */
function floatHash(value: number): bigint {
  let [scaled, doublings] = [value, 0];
  for (; !Number.isInteger(scaled); doublings++) scaled *= 2;
  const hash = (BigInt(scaled) << BigInt((60 * doublings) % 61)) % (2n ** 61n - 1n);
  return BigInt.asUintN(64, hash === -1n ? -2n : hash);
}

/** The 32-bit words of the Mersenne Twister MT19937. */
function twister(seed: bigint): () => number {
  const state = seededState(seed);
  const at = (index: number): number => state[index % SIZE] ?? 0;
  let next = 0;
  return () => {
    const joined = (at(next) & 0x80000000) | (at(next + 1) & 0x7fffffff);
    let word = at(next + 397) ^ (joined >>> 1) ^ (joined & 1 ? 0x9908b0df : 0);
    state[next] = word;
    next = (next + 1) % SIZE;
    word ^= word >>> 11;
    word ^= (word << 7) & 0x9d2c5680;
    word ^= (word << 15) & 0xefc60000;
    return (word ^ (word >>> 18)) >>> 0;
  };
}

function seededState(seed: bigint): Uint32Array {
  const hex = seed.toString(16);
  const words = hex.padStart(Math.ceil(hex.length / 8) * 8, '0').match(/.{8}/g) ?? [];
  const key = words.map((word) => Number.parseInt(word, 16)).reverse();
  const state = new Uint32Array(SIZE).fill(19650218);
  const spread = (index: number, factor: number): number => {
    const previous = state[index - 1] ?? 0;
    return Math.imul(previous ^ (previous >>> 30), factor);
  };
  for (let index = 1; index < SIZE; index++) state[index] = spread(index, 1812433253) + index;

  let index = 1;
  const stir = (factor: number, addend: number): void => {
    state[index] = ((state[index] ?? 0) ^ spread(index, factor)) + addend;
    if (++index < SIZE) return;
    state.copyWithin(0, SIZE - 1);
    index = 1;
  };
  for (let step = 0; step < Math.max(SIZE, key.length); step++) {
    stir(1664525, (key[step % key.length] ?? 0) + (step % key.length));
  }
  for (let step = 1; step < SIZE; step++) stir(1566083941, -index);
  state[0] = 0x80000000;
  return state;
}
