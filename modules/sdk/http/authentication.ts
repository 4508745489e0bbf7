import { digest } from '../files/digest.ts';
import { canAccess } from '../files/status.ts';
import { readText } from '../files/text.ts';
import type { Environment } from '../module.ts';
import { expandPath } from '../paths.ts';
import type { Message } from './exchange.ts';
import { basicAuthorization, type Credentials } from './proxy.ts';

/** The `Authorization` that answers a server's challenge, if it is for Basic or Digest. */
export function answerChallenge(
  challenge: string,
  credentials: Credentials,
  { method, url }: Message,
): string | undefined {
  const parameters = /\bdigest\s+(.*)/i.exec(challenge)?.[1];
  if (parameters === undefined)
    return /\bbasic\b/i.test(challenge) ? basicAuthorization(credentials.join(':')) : undefined;
  const pairs = Array.from(parameters.matchAll(/(\w+)=(?:"([^"]*)"|([^\s,]*))/g), ([, name, quoted, bare]) => [
    name,
    quoted ?? bare,
  ]);
  const {
    realm,
    nonce,
    qop,
    opaque,
    algorithm = 'MD5',
  }: Partial<Record<string, string>> = Object.fromEntries(pairs.reverse());
  const hashName = { MD5: 'md5', SHA: 'sha1', 'SHA-256': 'sha256' }[algorithm.toUpperCase()];
  if (!hashName) return undefined;
  const hash = (...parts: unknown[]): string => digest(parts.join(':'), hashName);
  const [username, password] = credentials;
  const [uri, nc, cnonce] = [url.pathname + url.search, '00000001', crypto.randomUUID()];
  const response = hash(
    hash(username, realm, password),
    nonce,
    ...(qop ? [nc, cnonce, 'auth'] : []),
    hash(method, uri),
  );
  const quoted = Object.entries({ username, realm, nonce, uri, response, opaque, ...(qop && { cnonce }) })
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => `${name}=${JSON.stringify(value)}`);
  return `Digest ${quoted.join(', ')}, algorithm=${algorithm}${qop ? `, qop=auth, nc=${nc}` : ''}`;
}

/** A host's name and password in the user's .netrc. */
export function netrcCredentials(host: string, env: Environment): Credentials | undefined {
  const path = env.NETRC || expandPath('~/.netrc', env);
  if (!canAccess(path)) return undefined;
  const words =
    readText(path)
      .replace(/^\s*#.*/gm, '')
      .match(/"(?:[^"\\]|\\.)*"|\S+/g) ?? [];
  const machines = new Map<string | undefined, Map<string, string>>();
  let fields = new Map<string, string>();
  for (let word = words.shift(); word !== undefined; word = words.shift()) {
    if (word === 'machine' || word === 'default') {
      fields = new Map();
      machines.set(word === 'machine' ? words.shift() : undefined, fields);
    } else if (word === 'login' || word === 'password') {
      fields.set(word, (words.shift() ?? '').replace(/^"(.*)"$/, '$1').replace(/\\(.)/g, '$1'));
    }
  }
  const entry = machines.get(host) ?? machines.get(undefined);
  const [login, password] = [entry?.get('login'), entry?.get('password')];
  return login && password ? [login, password] : undefined;
}
