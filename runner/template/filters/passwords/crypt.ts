import { hash } from 'node:crypto';
import type { Turns } from '../../../../modules/values/turns.ts';

export const CRYPT_ALPHABET = './0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz';

const NOTHING = Buffer.alloc(0);
const UNSTATED_ROUNDS = 5000;
/** The order in which each format writes the digest's bytes, three at a time. */
const BYTE_ORDERS = {
  md5: [[0, 6, 12], [1, 7, 13], [2, 8, 14], [3, 9, 15], [4, 10, 5], [11]],
  sha256: [...stripes(10, 21), [31, 30]],
  sha512: [...stripes(21, 22), [63]],
};

type Algorithm = keyof typeof BYTE_ORDERS;

/** The `$1$` format of crypt(3). */
export async function md5Crypt(password: Buffer, saltText: string, turns: Turns): Promise<string> {
  const salt = Buffer.from(saltText);
  const filler = Buffer.alloc(password.length, digest('md5', [password, salt, password]));
  const bits = lengthBits(password).map((bit) => (bit ? Buffer.alloc(1) : password.subarray(0, 1)));
  const start = digest('md5', [password, Buffer.from('$1$'), salt, filler, ...bits]);
  return `$1$${saltText}$${await stretch('md5', start, password, salt, 1000, turns)}`;
}

/** The `$5$` and `$6$` formats of crypt(3). */
export async function shaCrypt(
  algorithm: 'sha256' | 'sha512',
  password: Buffer,
  saltText: string,
  rounds: number,
  turns: Turns,
): Promise<string> {
  const salt = Buffer.from(saltText);
  const alternate = digest(algorithm, [password, salt, password]);
  const bits = lengthBits(password).map((bit) => (bit ? alternate : password));
  const start = digest(algorithm, [password, salt, Buffer.alloc(password.length, alternate), ...bits]);
  const disguise = (part: Buffer, times: number): Buffer =>
    Buffer.alloc(part.length, digest(algorithm, new Array(times).fill(part)));
  const text = await stretch(
    algorithm,
    start,
    disguise(password, password.length),
    disguise(salt, 16 + start.readUInt8()),
    rounds,
    turns,
  );
  const stated = rounds === UNSTATED_ROUNDS ? '' : `rounds=${rounds}$`;
  return `$${algorithm === 'sha256' ? 5 : 6}$${stated}${saltText}$${text}`;
}

async function stretch(
  algorithm: Algorithm,
  start: Buffer,
  password: Buffer,
  salt: Buffer,
  rounds: number,
  turns: Turns,
): Promise<string> {
  let state = start;
  for (let round = 0; round < rounds; round++) {
    if (round % 100 === 0) await turns.pause();
    const [first, last] = round % 2 ? [password, state] : [state, password];
    state = digest(algorithm, [first, round % 3 ? salt : NOTHING, round % 7 ? password : NOTHING, last]);
  }
  return BYTE_ORDERS[algorithm]
    .flatMap((group) => {
      const word = group.reduce((bits, index) => (bits << 8) | state.readUInt8(index), 0);
      return Array.from({ length: group.length + 1 }, (_, digit) => CRYPT_ALPHABET[(word >> (6 * digit)) & 63]);
    })
    .join('');
}

function digest(algorithm: Algorithm, parts: Buffer[]): Buffer {
  return hash(algorithm, Buffer.concat(parts), 'buffer');
}

/** From the lowest to the highest that is set. */
function lengthBits({ length }: Buffer): boolean[] {
  return Array.from({ length: 32 - Math.clz32(length) }, (_, bit) => Boolean((length >> bit) & 1));
}

function stripes(count: number, step: number): number[][] {
  return Array.from({ length: count }, (_, row) =>
    [0, 1, 2].map((third) => (row * step + third * count) % (3 * count)),
  );
}
