import { InputError } from '../../../../modules/values/errors.ts';
import { str } from '../../../../modules/values/text.ts';
import type { Turns } from '../../../../modules/values/turns.ts';
import { isTruthy, type Value } from '../../../../modules/values/value.ts';
import type { Filter } from '../../plugins.ts';
import { withSignature } from '../../signature.ts';
import { bytesOf, numberFrom, optionalInteger, textOf } from '../arguments.ts';
import { Random } from '../twister.ts';
import { CRYPT_ALPHABET, md5Crypt, shaCrypt } from './crypt.ts';

export interface Scheme {
  readonly saltLength: number;
  /** Absent where the count is fixed. */
  readonly rounds?: { readonly least: number; readonly usual: number; readonly most: number };
  readonly ident?: string;
  hash(password: Buffer, settings: { salt: string; rounds: number; ident: string }, turns: Turns): Promise<string>;
}

export interface HashSettings {
  readonly salt?: string | undefined;
  readonly rounds?: number | undefined;
  readonly ident?: string | undefined;
}

const MAX_PASSWORD_BYTES = 4096;

const md5: Scheme = { saltLength: 8, hash: (password, { salt }, turns) => md5Crypt(password, salt, turns) };
const sha256 = shaScheme('sha256', 535_000);
const sha512 = shaScheme('sha512', 656_000);
const bcrypt: Scheme = { saltLength: 22, rounds: { least: 4, usual: 12, most: 20 }, ident: '2b', hash: bcryptHash };
const SCHEMES = new Map(
  Object.entries({
    md5,
    sha256,
    sha512,
    blowfish: bcrypt,
    bcrypt,
    md5_crypt: md5,
    sha256_crypt: sha256,
    sha512_crypt: sha512,
  }),
);

export const passwordHash: Filter = withSignature(
  { hashtype: 'sha512', salt: null, salt_size: null, rounds: null, ident: null },
  (input, { hashtype, salt, salt_size, rounds, ident }, { turns }) => {
    const scheme = schemeNamed(hashtype);
    const saltSize = salt_size === null ? undefined : numberFrom(salt_size, 'salt_size must be an integer');
    return hashPassword(
      scheme,
      bytesOf(textOf(input, 'the password')),
      {
        salt: isTruthy(salt) ? str(salt) : randomSalt(scheme, saltSize),
        rounds: optionalInteger(rounds),
        ident: ident === null ? undefined : str(ident),
      },
      turns,
    );
  },
);

export function schemeNamed(name: Value): Scheme {
  const scheme = SCHEMES.get(str(name));
  if (scheme) return scheme;
  throw new InputError(`${str(name)} is not supported; use one of ${[...SCHEMES.keys()].join(', ')}`);
}

export function randomSalt({ saltLength }: Scheme, length = saltLength): string {
  if (length > saltLength) throw new InputError(`salt_size must be at most ${saltLength}`);
  return new Random(null).text(CRYPT_ALPHABET, length);
}

export function hashPassword(scheme: Scheme, password: Buffer, settings: HashSettings, turns: Turns): Promise<string> {
  const { least = 0, usual = 0, most = 0 } = scheme.rounds ?? {};
  const { salt = randomSalt(scheme), ident = scheme.ident ?? '' } = settings;
  const rounds = settings.rounds || usual;
  if (password.length > MAX_PASSWORD_BYTES) throw refusal(`it is longer than ${MAX_PASSWORD_BYTES} bytes`);
  if (/[^./A-Za-z\d]/.test(salt)) throw refusal("invalid characters in salt; use letters, digits, '.' and '/'");
  if (salt.length > scheme.saltLength) throw refusal(`salt too large; use at most ${scheme.saltLength} characters`);
  if (rounds < least || rounds > most) {
    throw refusal(scheme.rounds ? `rounds must be from ${least} to ${most}` : 'this algorithm takes no rounds');
  }
  return scheme.hash(password, { salt, rounds, ident }, turns);
}

function shaScheme(algorithm: 'sha256' | 'sha512', usual: number): Scheme {
  return {
    saltLength: 16,
    rounds: { least: 1000, usual, most: 10_000_000 },
    hash: (password, { salt, rounds }, turns) => shaCrypt(algorithm, password, salt, rounds, turns),
  };
}

async function bcryptHash(...[password, { salt, rounds, ident }, turns]: Parameters<Scheme['hash']>): Promise<string> {
  if (salt.length !== bcrypt.saltLength) throw refusal(`a bcrypt salt must have ${bcrypt.saltLength} characters`);
  if (!/^2[aby]?$/.test(ident)) throw refusal('ident must be 2, 2a, 2b or 2y');
  const { hash } = await import('bcryptjs');
  const { signal } = turns;
  const setting = `$${ident}$${String(rounds).padStart(2, '0')}$${salt}`;
  signal.throwIfAborted();
  // The library takes turns of its own, but cannot be stopped: it is only left behind.
  return new Promise((resolve, reject) => {
    const watch = process.getBuiltinModule('node:events').addAbortListener(signal, () => reject(signal.reason));
    hash(password.toString(), setting).then(resolve, reject).finally(watch[Symbol.dispose]);
  });
}

function refusal(cause: string): InputError {
  return new InputError(`Could not hash the secret: ${cause}`);
}
