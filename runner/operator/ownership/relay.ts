import http, { type IncomingMessage, type OutgoingHttpHeaders, type ServerResponse } from 'node:http';
import https from 'node:https';
import { type Duplex, pipeline } from 'node:stream';
import type { Cluster } from '../../../modules/kubernetes/client/cluster.ts';

export interface Changes {
  readonly body?: Buffer;
  readonly headers?: OutgoingHttpHeaders;
}

/** These are about one connection, or are the run's credentials. */
const NOT_RELAYED = ['host', 'authorization', 'proxy-authorization', 'connection', 'keep-alive', 'expect'];

/** Sends a program's request on to the API server with the operator's credentials, and gives the answer's start. */
export async function relay(
  cluster: Cluster,
  request: IncomingMessage,
  signal: AbortSignal,
  { body, headers }: Changes = {},
): Promise<{ answer: IncomingMessage; tunnel?: Duplex }> {
  const { options } = await cluster.webSocket('');
  const server = new URL(cluster.connection.server);
  const given = withoutHeaders(request.headers, body ? [...NOT_RELAYED, 'transfer-encoding'] : NOT_RELAYED);
  const outgoing = (server.protocol === 'https:' ? https : http).request(server, {
    ...options,
    signal,
    method: request.method,
    path: server.pathname.replace(/\/$/, '') + request.url,
    headers: {
      ...options.headers,
      ...given,
      ...headers,
      ...(request.headers.upgrade && { connection: 'Upgrade' }),
      ...(body && { 'content-length': body.length }),
    },
  });
  if (body || request.headers.upgrade) outgoing.end(body);
  else request.pipe(outgoing);
  return new Promise((resolve, reject) => {
    outgoing.on('error', reject).on('response', (answer) => resolve({ answer }));
    outgoing.on('upgrade', (answer, tunnel, head) => {
      if (head.length > 0) tunnel.unshift(head);
      resolve({ answer, tunnel });
    });
  });
}

/** Gives the program the answer, as it comes or from `body` if that has been read. */
export function passOn(answer: IncomingMessage, response: ServerResponse, body?: Buffer): void {
  const headers = withoutHeaders(answer.headers, ['connection', 'keep-alive', 'transfer-encoding']);
  response.writeHead(answer.statusCode ?? 502, headers);
  if (body) {
    response.end(body);
    return;
  }
  // A watch may say nothing for long.
  response.flushHeaders();
  pipeline(answer, response, () => {});
}

/** Joins a program's socket to the server's after a request to upgrade, as for `kubectl exec`. */
export function passOnUpgrade(answer: IncomingMessage, tunnel: Duplex | undefined, socket: Duplex): void {
  const headers = tunnel
    ? answer.headers
    : { ...withoutHeaders(answer.headers, ['transfer-encoding']), connection: 'close' };
  const lines = Object.entries(headers).flatMap(([name, value]) => [value].flat().map((one) => `${name}: ${one}\r\n`));
  socket.write(`HTTP/1.1 ${answer.statusCode} ${answer.statusMessage}\r\n${lines.join('')}\r\n`);
  pipeline(tunnel ?? answer, socket, () => {});
  if (tunnel) pipeline(socket, tunnel, () => {});
}

function withoutHeaders(headers: OutgoingHttpHeaders, names: readonly string[]): OutgoingHttpHeaders {
  return Object.fromEntries(Object.entries(headers).filter(([name]) => !names.includes(name)));
}
