import type { IncomingMessage } from 'node:http';
import type { Environment } from '../../sdk/module.ts';
import { guardSandbox } from './sandbox-guard.ts';
import type { Exchange, Transport } from './transport.ts';

const REDIRECTS = new Set([301, 302, 303, 307, 308]);
const MAX_REDIRECTS = 10;

export function isRedirect({ statusCode = 0, headers }: IncomingMessage): boolean {
  return REDIRECTS.has(statusCode) && headers.location !== undefined;
}

/** The answer at the end of a chain of redirects. Credentials and writes go only to the server's own host. */
export async function followRedirects(
  transport: Transport,
  exchange: Exchange,
  first: IncomingMessage,
  env: Environment,
): Promise<IncomingMessage> {
  const start = new URL(transport.connection.server + exchange.path);
  let [response, url, { method, body }] = [first, start, exchange];
  for (let hops = 0; isRedirect(response); hops++) {
    response.on('error', () => {}).resume();
    if (hops === MAX_REDIRECTS) throw new Error(`stopped after ${MAX_REDIRECTS} redirects`);
    url = new URL(response.headers.location ?? '', url);
    if (!/^https?:$/.test(url.protocol)) throw new Error(`it redirects to a ${url.protocol} address`);
    // After 301 and 302 kubectl reads in place of writing, and reports a write that never was. Here the write is kept.
    if (response.statusCode === 303) [method, body] = ['GET', undefined];
    const own = url.hostname === start.hostname && (url.protocol === 'https:' || start.protocol === 'http:');
    if (!own && method !== 'GET') throw new Error(`it redirects a write to ${url.origin}. Name that as the server.`);
    if (start.searchParams.has('dryRun')) url.searchParams.set('dryRun', 'All');
    const next = transport.detour(url.origin, own);
    guardSandbox(next.connection, env);
    const options = await next.socketOptions(exchange.signal);
    response = await next.send({ ...exchange, method, body, path: url.pathname + url.search }, options);
  }
  return response;
}
