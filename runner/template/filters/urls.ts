import { InputError } from '../../../modules/values/errors.ts';
import { str } from '../../../modules/values/text.ts';
import { dictOf, isTruthy } from '../../../modules/values/value.ts';
import { withSignature } from '../signature.ts';
import { type Filters, textOf } from './arguments.ts';

export const urlFilters: Filters = {
  urldecode: withSignature({}, (input) =>
    textOf(input)
      .replaceAll('+', ' ')
      .replace(/(?:%[\da-f]{2})+/gi, (run) => Buffer.from(run.replaceAll('%', ''), 'hex').toString()),
  ),
  urlsplit: withSignature({ query: '', alias: 'urlsplit' }, (input, { query: wanted }) => {
    const { scheme, netloc, path, query, fragment } = splitUrl(textOf(input));
    const { hostname, password, port, username } = splitAuthority(netloc);
    const parts = dictOf({ fragment, hostname, netloc, password, path, port, query, scheme, username });
    const part = isTruthy(wanted) ? parts.get(wanted) : parts;
    if (part === undefined) throw new InputError(`unknown URL component: ${str(wanted)}`);
    return part;
  }),
};

const URL_PARTS = /^[^!-\uffff]*(?:([a-z][a-z\d+.-]*):)?(?:\/\/([^/?#]*))?([^?#]*)(?:\?([^#]*))?(?:#(.*))?/is;

/** Python's `urlsplit`, which unlike `URL` takes any text and changes none of it. */
export function splitUrl(url: string): Record<'scheme' | 'netloc' | 'path' | 'query' | 'fragment', string> {
  const [, scheme = '', netloc = '', path = '', query = '', fragment = ''] =
    URL_PARTS.exec(url.replace(/[\t\r\n]/g, '')) ?? [];
  if (netloc.includes('[') !== netloc.includes(']')) throw new InputError('Invalid IPv6 URL');
  return { scheme: scheme.toLowerCase(), netloc, path, query, fragment };
}

type Authority = Record<'hostname' | 'username' | 'password', string | null> & { port: number | null };

function splitAuthority(netloc: string): Authority {
  const at = netloc.lastIndexOf('@');
  const [, username = null, password = null] = (at >= 0 && /^([^:]*)(?::(.*))?/s.exec(netloc.slice(0, at))) || [];
  const [, bracketed, plain, port] = /^(?:\[([^\]]*)\]|([^:]*))(?::(.*))?/s.exec(netloc.slice(at + 1)) ?? [];
  if (port && !(/^\d+$/.test(port) && Number(port) <= 65535)) {
    throw new InputError('the port must be a number from 0 to 65535');
  }
  return {
    username,
    password,
    hostname: (bracketed ?? plain)?.toLowerCase() || null,
    port: port ? Number(port) : null,
  };
}
