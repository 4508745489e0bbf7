import { linkSync, mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { errorCode, statusOf } from '../../../modules/sdk/files/status.ts';
import { randomName } from '../../../modules/sdk/files/temporary.ts';
import { readText } from '../../../modules/sdk/files/text.ts';
import { InputError } from '../../../modules/values/errors.ts';
import { str } from '../../../modules/values/text.ts';
import type { Value } from '../../../modules/values/value.ts';
import { secretsOf } from '../../vault/secrets.ts';
import { bytesOf, textOf } from '../filters/arguments.ts';
import { hashPassword, randomSalt, schemeNamed } from '../filters/passwords/schemes.ts';
import { expandUser } from '../filters/paths.ts';
import { Random } from '../filters/twister.ts';
import { parseKeyValues } from '../key-value.ts';
import { checkItemCount } from '../limits.ts';
import type { Lookup, Named, PluginContext } from '../plugins.ts';
import { type Shadow, shadowOf } from '../shadow.ts';
import { integerOption, readOptions } from './options.ts';

type Options = Record<keyof typeof OPTIONS, Value>;

interface Stored {
  readonly plain: string;
  readonly salt?: string | undefined;
  readonly ident?: string | undefined;
}

const OPTIONS = { length: 20, chars: ['ascii_letters', 'digits', '.,:-_'], encrypt: null, ident: null, seed: null };
const LOWER = 'abcdefghijklmnopqrstuvwxyz';
const DIGITS = '0123456789';
const PUNCTUATION = '!"#$%&\'()*+,-./:;<=>?@[\\]^_`{|}~';
const WHITESPACE = ' \t\n\r\v\f';
const CHARACTER_SETS = new Map([
  ['ascii_lowercase', LOWER],
  ['ascii_uppercase', LOWER.toUpperCase()],
  ['ascii_letters', LOWER + LOWER.toUpperCase()],
  ['digits', DIGITS],
  ['hexdigits', `${DIGITS}abcdefABCDEF`],
  ['octdigits', '01234567'],
  ['punctuation', PUNCTUATION],
  ['whitespace', WHITESPACE],
  ['printable', DIGITS + LOWER + LOWER.toUpperCase() + PUNCTUATION + WHITESPACE],
]);

const SHORTEST_UNKEPT = 12;

export const password: Lookup = (terms, named, context) =>
  Promise.all(terms.map((term) => passwordFor(textOf(term, 'a term'), named, context)));

async function passwordFor(term: string, named: Named, { surroundings, turns }: PluginContext): Promise<string> {
  const { baseDirectory, env, session } = surroundings;
  const [first = '', ...words] = term.split(' ');
  const { pairs, rest } = parseKeyValues(words.join(' '));
  const name = rest ? `${first} ${rest.trim()}` : first;
  if (!term.startsWith(name)) throw new InputError("only key=value pairs may follow the file's name");
  const options = readOptions(OPTIONS, named, pairs);
  const path = resolve(baseDirectory, expandUser(name, env));
  const { plain, salt, ident } =
    path === '/dev/null' ? complete(generate(options), options) : keptAt(path, options, shadowOf(session));
  // A short one that is kept nowhere is how playbooks make a random name.
  if (path !== '/dev/null' || plain.length >= SHORTEST_UNKEPT) secretsOf(session).add(plain);
  return options.encrypt === null
    ? plain
    : hashPassword(schemeNamed(options.encrypt), bytesOf(plain), { salt, ident }, turns);
}

function generate({ chars, length, seed }: Options): Stored {
  const names = Array.isArray(chars) ? chars.map(str) : str(chars).split(',');
  const sets = (!Array.isArray(chars) && str(chars).includes(',,') ? [',', ...names] : names).map(
    (name) => CHARACTER_SETS.get(name) ?? name,
  );
  const count = integerOption(length, 'length');
  checkItemCount(count);
  const withoutQuotes = sets.join('').replace(/["']/g, '');
  return { plain: new Random(seed === null ? null : str(seed)).text(withoutQuotes, count) };
}

/** Adds what hashing needs, so that the hash stays the same from run to run. */
function complete(stored: Stored, { encrypt, ident }: Options): Stored {
  if (encrypt === null) return stored;
  const scheme = schemeNamed(encrypt);
  if (stored.ident && ident !== null && stored.ident !== ident) {
    throw new InputError(`ident is ${str(ident)}, which does not match the ${stored.ident} in the file`);
  }
  return {
    plain: stored.plain,
    salt: stored.salt ?? randomSalt(scheme),
    ident: stored.ident ?? (ident === null ? scheme.ident : str(ident)),
  };
}

function keptAt(named: string, options: Options, shadow: Shadow): Stored {
  const source = shadow.toRead(named);
  const before = statusOf(source) && readText(source).trimEnd();
  const stored = complete(before === undefined ? generate(options) : parseStored(before), options);
  const { plain, salt, ident } = stored;
  const text = plain + (salt ? ` salt=${salt}${ident ? ` ident=${ident}` : ''}` : '');
  if (text === before) return stored;
  const path = shadow.toWrite(named);
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  const draft = `${path}.${randomName()}`;
  try {
    writeFileSync(draft, `${text}\n`, { mode: 0o600, flag: 'wx' });
    // A link fails if another run has just made the file, and then that run's password counts.
    (before === undefined ? linkSync : renameSync)(draft, path);
    return stored;
  } catch (error) {
    if (errorCode(error) === 'EEXIST') return keptAt(named, options, shadow);
    throw error;
  } finally {
    rmSync(draft, { force: true });
  }
}

function parseStored(text: string): Stored {
  const [, plain = text, salt, ident] = /^(.*) salt=(\S*)(?: ident=(\S*))?$/s.exec(text) ?? [];
  return { plain, salt, ident };
}
