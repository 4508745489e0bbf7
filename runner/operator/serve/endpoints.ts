import { existsSync, readFileSync } from 'node:fs';
import { createServer, type IncomingMessage } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import type { Server } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Cluster } from '../../../modules/kubernetes/client/cluster.ts';
import { messageOf } from '../../../modules/values/errors.ts';
import { isJsonObject } from '../../../modules/values/json.ts';
import { parseJson } from '../../../modules/values/json-parse.ts';
import type { MetricsEndpoint } from '../options.ts';
import { refusalOf } from './access.ts';
import { pathOf, readRequest } from './http.ts';
import type { Metrics } from './metrics.ts';

type Request = Pick<IncomingMessage, 'url' | 'method' | 'headers'>;
type Reply = readonly [status: number, text: string, contentType?: string];

/** What HTTP/1 and HTTP/2 have in common. */
interface Response {
  writeHead(status: number, headers: Record<string, string>): unknown;
  end(text: string): unknown;
}

const NOT_FOUND: Reply = [404, '404 page not found\n'];
const MAX_ORDER_BYTES = 1024 * 1024;

export function healthServer(): Server {
  return createServer(
    answering(async (request) => (/^\/(healthz|readyz)(\/|$)/.test(pathOf(request)) ? [200, 'ok'] : NOT_FOUND)),
  );
}

export async function metricsServer(
  endpoint: MetricsEndpoint,
  { registry }: Metrics,
  cluster: Cluster,
): Promise<Server> {
  const handler = answering(async (request) => {
    if (pathOf(request) !== '/metrics') return NOT_FOUND;
    const refusal = endpoint.requireRbac ? await refusalOf(request.headers.authorization, cluster) : undefined;
    return refusal ?? [200, await registry.metrics(), registry.contentType];
  });
  if (!endpoint.secure) return createServer(handler);
  const identity = await certificate();
  if (!endpoint.http2) return createSecureServer(identity, handler);
  return (await import('node:http2')).createSecureServer({ ...identity, allowHTTP1: true }, handler);
}

/** Takes what `osdk_metric` posts, from a task that runs outside this process. */
export function metricsApiServer({ users }: Metrics): Server {
  return createServer(
    answering(async (request: IncomingMessage) => {
      if (pathOf(request) !== '/metrics') return NOT_FOUND;
      if (request.method !== 'POST') return [405, 'Method not allowed\n'];
      try {
        const order = parseJson((await readRequest(request, MAX_ORDER_BYTES)).toString());
        users.record(isJsonObject(order) ? order : {});
        return [200, ''];
      } catch (error) {
        return [400, `${messageOf(error)}\n`];
      }
    }),
  );
}

function answering<Asked extends Request>(
  reply: (request: Asked) => Promise<Reply>,
): (request: Asked, response: Response) => void {
  return async (request, response) => {
    const [status, text, type = 'text/plain; charset=utf-8'] = await reply(request).catch(
      (): Reply => [500, 'Internal Server Error\n'],
    );
    response.writeHead(status, { 'Content-Type': type });
    response.end(text);
  };
}

/** The one mounted where controller-runtime looks, or else a new one that signs itself. */
async function certificate(): Promise<{ cert: string; key: string }> {
  const folder = join(tmpdir(), 'k8s-metrics-server/serving-certs');
  const [cert, key] = [join(folder, 'tls.crt'), join(folder, 'tls.key')];
  if (existsSync(cert) && existsSync(key)) return { cert: readFileSync(cert, 'utf8'), key: readFileSync(key, 'utf8') };
  const { generate } = await import('selfsigned');
  const made = await generate([{ name: 'commonName', value: 'localhost' }], { keyType: 'ec', algorithm: 'sha256' });
  return { cert: made.cert, key: made.private };
}
