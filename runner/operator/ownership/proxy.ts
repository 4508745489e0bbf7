import { randomBytes } from 'node:crypto';
import { createServer, type IncomingMessage, STATUS_CODES } from 'node:http';
import type { Duplex, Writable } from 'node:stream';
import type { Cluster } from '../../../modules/kubernetes/client/cluster.ts';
import { ApiError } from '../../../modules/kubernetes/client/errors.ts';
import type { KubeObject } from '../../../modules/kubernetes/model/object.ts';
import { messageOf } from '../../../modules/values/errors.ts';
import { digestOf } from '../control/digest.ts';
import { type Caller, exchange } from './exchange.ts';
import { passOnUpgrade, relay } from './relay.ts';

/** One run's way through the proxy. */
export interface Pass {
  readonly kubeconfig: string;
  /** Refuses its password from now on, and cuts off what is still using it. */
  revoke(): void;
}

interface Admitted extends Caller {
  readonly requests: Set<AbortController>;
}

/** Lets a run's programs, such as kubectl and helm, act as the operator on behalf of the run's resource. */
export class OwnerProxy {
  /** Set once it listens, on loopback. */
  port = 0;
  /** By the digest of the password, so that the time of a search gives nothing away. */
  private readonly admitted = new Map<string, Admitted>();

  readonly server = createServer({ requestTimeout: 0 }, (request, response) => {
    this.serve(request, response, (caller, signal) => exchange(this.cluster, caller, request, response, signal)).catch(
      (error: unknown) => {
        const { code, body } = refusalOf(error);
        if (response.headersSent) response.destroy();
        else response.writeHead(code, { 'Content-Type': 'application/json' }).end(body);
      },
    );
  }).on('upgrade', (request, socket, head) => this.upgrade(request, socket, head));

  constructor(
    private readonly cluster: Cluster,
    private readonly fence: () => void,
  ) {}

  admit({ apiVersion, kind, metadata }: KubeObject, caller: Caller): Pass {
    const { name, uid, namespace = '' } = metadata;
    const username = Buffer.from(JSON.stringify({ apiVersion, kind, name, uid, Namespace: namespace })).toString(
      'base64url',
    );
    const password = randomBytes(24).toString('hex');
    const [entry, requests] = [digestOf(password), new Set<AbortController>()];
    this.admitted.set(entry, { ...caller, requests });
    const context = `${namespace}/proxy-server`;
    // Over plain HTTP, Go's client sends only the credentials that are in the URL.
    const padded = username.padEnd(Math.ceil(username.length / 4) * 4, '=');
    const server = `http://${padded}:${password}@127.0.0.1:${this.port}`;
    const kubeconfig = JSON.stringify({
      apiVersion: 'v1',
      kind: 'Config',
      clusters: [{ name: 'proxy-server', cluster: { server } }],
      users: [{ name: 'admin/proxy-server', user: { username: padded, password } }],
      contexts: [{ name: context, context: { cluster: 'proxy-server', user: 'admin/proxy-server' } }],
      'current-context': context,
    });
    const revoke = (): void => {
      this.admitted.delete(entry);
      for (const request of requests) request.abort();
    };
    return { kubeconfig, revoke };
  }

  private async serve(
    request: IncomingMessage,
    outlet: Writable,
    work: (caller: Caller, signal: AbortSignal) => Promise<void>,
  ): Promise<void> {
    const [, encoded = ''] = /^Basic (.+)$/i.exec(request.headers.authorization ?? '') ?? [];
    const login = Buffer.from(encoded, 'base64').toString();
    const caller = this.admitted.get(digestOf(login.slice(login.indexOf(':') + 1)));
    if (!caller)
      throw new ApiError('Refused', 401, { message: 'only the kubeconfig of a run in progress opens this proxy' });
    if (!request.url?.startsWith('/')) throw new ApiError('Refused', 400, { message: 'expected a path' });
    this.fence();
    const life = new AbortController();
    caller.requests.add(life);
    life.signal.addEventListener('abort', () => outlet.destroy());
    outlet.once('close', () => {
      caller.requests.delete(life);
      // Aborting a finished request would close the socket that the next one is using.
      if (!outlet.writableFinished) life.abort();
    });
    await work(caller, life.signal);
  }

  private upgrade(request: IncomingMessage, socket: Duplex, head: Buffer): void {
    socket.on('error', () => {});
    if (head.length > 0) socket.unshift(head);
    this.serve(request, socket, async (_caller, signal) => {
      const { answer, tunnel } = await relay(this.cluster, request, signal);
      passOnUpgrade(answer, tunnel, socket);
    }).catch((error: unknown) => {
      const { code, body } = refusalOf(error);
      socket.end(
        `HTTP/1.1 ${code} ${STATUS_CODES[code]}\r\nContent-Type: application/json\r\nConnection: close\r\n\r\n${body}`,
      );
    });
  }
}

/** A Status, which Kubernetes's clients know how to show. */
function refusalOf(error: unknown): { code: number; body: string } {
  const code = error instanceof ApiError ? error.status : 502;
  const reason = STATUS_CODES[code]?.replaceAll(' ', '');
  const status = { apiVersion: 'v1', kind: 'Status', status: 'Failure', code, reason, message: messageOf(error) };
  return { code, body: JSON.stringify(status) };
}
