import { createHash, getHashes } from 'node:crypto';
import { InputError } from '../../values/errors.ts';
import { dumpJson } from '../../values/json-dump.ts';
import { str } from '../../values/text.ts';
import { isDict, isTruthy, type Value } from '../../values/value.ts';
import type { Scope } from '../scope.ts';
import { asArguments, asList, asMap, asRecord, asText, toIndex } from '../shapes.ts';
import { RELEASE } from '../versions.ts';

/** From 2015-10-15 on it takes several lists, and writes a list or map among their items as JSON. */
export function listJoin(args: Value, { version, budget }: Scope): string {
  const modern = version >= RELEASE.liberty;
  const [delimiter, ...lists] = asArguments(args, `[delimiter, list${modern ? '...' : ''}]`, 2, modern ? Infinity : 2);
  const items = lists.flatMap((list) =>
    list === null || (modern && !isTruthy(list)) ? [] : asList(list, 'what is joined'),
  );
  const parts = items.map((item) =>
    modern && (isDict(item) || Array.isArray(item))
      ? dumpJson(item, { sortKeys: true })
      : asText(item ?? '', 'each item'),
  );
  return budget.join(parts, asText(delimiter, 'the delimiter'));
}

export function strSplit(args: Value): Value {
  const [delimiter, text, position] = asArguments(args, '[delimiter, string, index]', 2, Infinity);
  if (text === null) return null;
  const parts = split(delimiter, text);
  if (position === undefined) return parts;
  const index = toIndex(position);
  const part = index === undefined ? undefined : parts.at(index);
  if (part === undefined) throw new InputError(`the index must be an integer from 0 to ${parts.length - 1}`);
  return part;
}

export function split(delimiter: Value | undefined, text: Value | undefined): string[] {
  if (delimiter === '') throw new InputError('the delimiter must not be empty');
  return asText(text, 'what is split').split(asText(delimiter, 'the delimiter'));
}

const OPENSSL_NAMES = new Map([
  ['blake2b', 'blake2b512'],
  ['blake2s', 'blake2s256'],
]);

/** Heat hashes the text's Latin-1 bytes. */
export function digest(args: Value, { quote }: Scope): string {
  const [name, value] = asArguments(args, '[algorithm, value]', 2);
  const given = asText(name, 'the algorithm').toLowerCase();
  const algorithm = OPENSSL_NAMES.get(given) ?? given.replace('_', '-');
  if (!getHashes().includes(algorithm)) throw new InputError(`there is no algorithm ${quote(name ?? null)}`);
  const text = asText(value, 'the value');
  if (/[\u0100-\uffff]/.test(text)) throw new InputError('the value has characters outside Latin-1');
  return createHash(algorithm).update(text, 'latin1').digest('hex');
}

const URL_PARTS = ['scheme', 'username', 'password', 'host', 'port', 'path', 'query', 'fragment'];

export function makeUrl(args: Value): string {
  const parts = asRecord(args, 'the argument', URL_PARTS);
  const text = (name: string): string => asText(parts.has(name) ? parts.get(name) : '', name);
  const scheme = text('scheme');
  if (scheme.includes(':')) throw new InputError("scheme must not hold ':'");
  const port = parts.get('port');
  const number = toIndex(port) ?? 0;
  if (port !== undefined && (number < 1 || number > 65535)) throw new InputError('port must be from 1 to 65535');
  const login = encode(text('username')) + prefixed(':', encode(text('password')));
  const host = encode(text('host').replace(/^\[(.*)\]$/, '$1'), ':');
  const authority = (login && `${login}@`) + (host.includes(':') ? `[${host}]` : host) + prefixed(':', str(port ?? ''));
  const query = [...asMap(parts.get('query') ?? new Map(), 'query')]
    .map((pair) => pair.map((part) => encode(str(part), '/ ').replaceAll(' ', '+')).join('='))
    .join('&');
  const path = encode(text('path'), '/');
  const rooted = authority || /^(?:https?|file|ftp)$/.test(scheme);
  const location = rooted ? `//${authority}${path.replace(/^(?=[^/])/, '/')}` : path;
  return (scheme && `${scheme}:`) + location + prefixed('?', query) + prefixed('#', encode(text('fragment'), '/'));
}

function prefixed(mark: string, text: string): string {
  return text && mark + text;
}

function encode(text: string, safe = ''): string {
  return text.replace(/[^\w.~-]/gu, (character) =>
    safe.includes(character) ? character : Buffer.from(character).toString('hex').toUpperCase().replace(/../g, '%$&'),
  );
}
