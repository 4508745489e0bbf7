import { createReadStream, statSync } from 'node:fs';
import type { IncomingMessage } from 'node:http';
import { pipeline, type Readable } from 'node:stream';
import { fileURLToPath } from 'node:url';
import { createGunzip } from 'node:zlib';
import { InputError, messageOf } from '../../values/errors.ts';
import type { Content } from '../files/replace.ts';
import { answerChallenge, netrcCredentials } from './authentication.ts';
import { type ConnectionOptions, exchange, type Message, TimedOut } from './exchange.ts';
import { basicAuthorization, type Credentials, credentialsOf } from './proxy.ts';

export interface HttpOptions extends ConnectionOptions {
  readonly method?: string | undefined;
  readonly headers?: Readonly<Record<string, string>> | undefined;
  readonly body?: Content | undefined;
  readonly credentials?: Credentials | undefined;
  /** Send the credentials without waiting for a challenge. */
  readonly forceBasicAuth?: boolean | undefined;
  readonly useNetrc?: boolean | undefined;
  readonly redirects?: keyof typeof FOLLOWS | undefined;
  readonly unredirectedHeaders?: readonly string[] | undefined;
  readonly decompress?: boolean | undefined;
}

export interface Reply {
  readonly status: number;
  readonly reason: string;
  /** The URL that answered, without credentials. */
  readonly url: string;
  readonly redirected: boolean;
  /** Names are in lower case, and the values of a repeated header are joined with commas. */
  readonly headers: Readonly<Record<string, string | undefined>>;
  /** Those that were set on the way. */
  readonly cookies: ReadonlyMap<string, string>;
  /** Read it or destroy it. */
  readonly body: Readable;
}

const MAX_REDIRECTS = 10;
const MAX_BODY_BYTES = 256 * 1024 * 1024;
const REDIRECTS = new Set([301, 302, 303, 307, 308]);
const isSafe = (method: string): boolean => method === 'GET' || method === 'HEAD';
const FOLLOWS = {
  all: (): boolean => true,
  none: (): boolean => false,
  safe: isSafe,
  urllib2: (method: string, status: number): boolean => isSafe(method) || (method === 'POST' && status <= 303),
};

/** The body at a URL. Any status but success is an error that names the URL. */
export async function fetchBytes(address: string, options: HttpOptions): Promise<Buffer> {
  try {
    const reply = await sendRequest(address, options);
    const bytes = await readBody(reply);
    if (!isSuccess(reply)) throw new InputError(describeReply(reply));
    return bytes;
  } catch (error) {
    throw new InputError(`Failed to fetch ${withoutCredentials(address)}: ${describeFailure(error)}`);
  }
}

/** Sends a request, answers a challenge and follows redirects. Credentials go only to the server that was named. */
export async function sendRequest(address: string, options: HttpOptions): Promise<Reply> {
  const first = parseUrl(address);
  if (first.protocol === 'file:') return fileReply(first);
  const given = options.credentials ?? credentialsOf(first);
  const credentials = given ?? (options.useNetrc === false ? undefined : netrcCredentials(first.hostname, options.env));
  const headers = {
    ...(credentials &&
      (options.forceBasicAuth || !given) && { Authorization: basicAuthorization(credentials.join(':')) }),
    'Accept-Encoding': 'identity',
    ...options.headers,
  };
  let message: Message = { url: first, method: options.method ?? 'GET', headers, body: options.body };
  const jars = new Map<string, Map<string, string>>();
  for (let hops = 0; ; hops++) {
    const jar = jars.get(message.url.hostname) ?? new Map<string, string>();
    jars.set(message.url.hostname, jar);
    const incoming = await converse(message, isSameServer(first, message.url) ? credentials : undefined, jar, options);
    const {
      statusCode: status = 0,
      statusMessage: reason = '',
      headers: { location },
    } = incoming;
    const follows =
      location && REDIRECTS.has(status) && FOLLOWS[options.redirects ?? 'urllib2'](message.method, status);
    if (!follows || hops === MAX_REDIRECTS) {
      const gzipped = options.decompress !== false && incoming.headers['content-encoding']?.toLowerCase() === 'gzip';
      return {
        status,
        reason: follows ? `more than ${MAX_REDIRECTS} redirects, which looks like an infinite loop` : reason,
        url: withoutCredentials(hops === 0 ? address : message.url.href),
        redirected: hops > 0,
        headers: Object.fromEntries(
          Object.entries(incoming.headersDistinct).map(([name, values]) => [name, values?.join(', ')]),
        ),
        cookies: new Map([...jars.values()].flatMap((cookies) => [...cookies])),
        // The reader of the last stream gets any error.
        body: gzipped ? pipeline(incoming, createGunzip(), () => {}) : incoming,
      };
    }
    incoming.destroy();
    message = redirect(message, status, new URL(location, message.url), options);
  }
}

export async function readBody({ body }: Reply): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of body) {
    size += chunk.length;
    if (size > MAX_BODY_BYTES) throw new Error('the reply is over 256 MiB; save it to a file instead');
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

export function isSuccess({ status }: Reply): boolean {
  return status >= 200 && status < 300;
}

/** A reply in Ansible's words, which playbooks test for. */
export function describeReply(reply: Reply): string {
  return isSuccess(reply)
    ? `OK (${reply.headers['content-length'] ?? 'unknown'} bytes)`
    : `HTTP Error ${reply.status}: ${reply.reason}`;
}

/** Why there was no reply, with the words of Ansible's that playbooks test for. */
export function describeFailure(error: unknown): string {
  const cause = error instanceof AggregateError ? error.errors[0] : error;
  const text = messageOf(cause);
  if (cause instanceof InputError) return text;
  if (cause instanceof TimedOut) return `Connection failure: ${text}`;
  if (text.includes('ECONNREFUSED')) return `Request failed: Connection refused (${text})`;
  const isCertificate = /certificate/i.test(text) && !text.includes('alert');
  return `Request failed: ${isCertificate ? '[SSL: CERTIFICATE_VERIFY_FAILED] certificate verify failed: ' : ''}${text}`;
}

export function withoutCredentials(address: string): string {
  return address.replace(/^(\w+:\/\/)[^/?#]*@/, '$1');
}

async function converse(
  message: Message,
  credentials: Credentials | undefined,
  jar: Map<string, string>,
  options: HttpOptions,
): Promise<IncomingMessage> {
  const send = async (extra: Message['headers']): Promise<IncomingMessage> => {
    const cookies = jar.size > 0 && { Cookie: Array.from(jar, (pair) => pair.join('=')).join('; ') };
    const incoming = await exchange({ ...message, headers: { ...cookies, ...message.headers, ...extra } }, options);
    for (const cookie of incoming.headers['set-cookie'] ?? []) {
      const [, name, value = ''] = /^([^=;]+)=([^;]*)/.exec(cookie) ?? [];
      if (name) jar.set(name.trim(), value.trim());
    }
    return incoming;
  };
  const incoming = await send({});
  const challenge = incoming.statusCode === 401 && incoming.headers['www-authenticate'];
  const Authorization = challenge && credentials && answerChallenge(challenge, credentials, message);
  if (!Authorization) return incoming;
  incoming.destroy();
  return send({ Authorization });
}

function redirect(message: Message, status: number, url: URL, { unredirectedHeaders = [] }: HttpOptions): Message {
  if (!/^https?:$/.test(url.protocol)) throw new InputError(`refusing to follow a redirect to a ${url.protocol} URL`);
  const keepsBody = status >= 307;
  const dropped = [
    ...unredirectedHeaders.map((name) => name.toLowerCase()),
    ...(keepsBody ? [] : ['content-length', 'content-type', 'transfer-encoding']),
    ...(isSameServer(message.url, url) ? [] : ['authorization', 'cookie', 'host']),
  ];
  const becomesGet = !keepsBody && message.method !== 'HEAD' && (status !== 301 || message.method === 'POST');
  return {
    url,
    method: becomesGet ? 'GET' : message.method,
    headers: Object.fromEntries(
      Object.entries(message.headers).filter(([name]) => !dropped.includes(name.toLowerCase())),
    ),
    body: keepsBody ? message.body : undefined,
  };
}

/** A step up from http to https on the usual ports stays on the same server. */
function isSameServer(from: URL, to: URL): boolean {
  return from.origin === to.origin || (from.host === to.host && from.port === '' && to.protocol === 'https:');
}

function parseUrl(address: string): URL {
  if (URL.canParse(address) && /^\s*(?:https?|file):/i.test(address)) return new URL(address);
  const advice = /^ftp:/i.test(address) ? '. FTP works only in the url of get_url, and needs Ansible' : '';
  throw new InputError(`unknown url type: '${withoutCredentials(address)}'${advice}`);
}

function fileReply(url: URL): Reply {
  const path = fileURLToPath(url);
  const headers = { 'content-length': String(statSync(path).size) };
  return {
    status: 200,
    reason: 'OK',
    url: url.href,
    redirected: false,
    headers,
    cookies: new Map(),
    body: createReadStream(path),
  };
}
