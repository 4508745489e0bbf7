import http, { type IncomingMessage } from 'node:http';
import https from 'node:https';
import { isIP } from 'node:net';
import { checkServerIdentity, createSecureContext, type SecureContext } from 'node:tls';
import { systemAuthorities } from '../../sdk/http/authorities.ts';
import { bareHost, basicAuthorization } from '../../sdk/http/proxy.ts';
import { messageOf } from '../../values/errors.ts';
import type { Connection } from './connection.ts';
import { Credentials } from './credentials.ts';
import type { Credential } from './exec-plugin.ts';
import { proxyAgent } from './proxy.ts';

/** Options for `https.request` or a WebSocket: the agent or proxy, TLS, and the headers that authenticate. */
export interface SocketOptions extends Pick<https.RequestOptions, 'rejectUnauthorized' | 'checkServerIdentity'> {
  readonly agent: http.Agent;
  readonly secureContext?: SecureContext;
  readonly servername?: string;
  readonly headers: Readonly<Record<string, string | string[]>>;
}

export interface Exchange {
  readonly method: string;
  /** With its query. */
  readonly path: string;
  readonly headers: Readonly<Record<string, string>>;
  readonly body: string | undefined;
  /** The longest silence, or 0 for no limit. */
  readonly stallMs: number;
  readonly signal: AbortSignal;
}

type Channel = Omit<SocketOptions, 'headers'>;

/** Kept-alive sockets to one API server, as one user. */
export class Transport {
  /** The server has answered at least once. */
  reached = false;
  private readonly url: URL;
  /** By client certificate, which a plugin may replace. */
  private readonly channels = new Map<string | undefined, Promise<Channel>>();
  private readonly detours = new Map<string, Transport>();

  constructor(
    readonly connection: Connection,
    readonly credentials = new Credentials(connection.login),
  ) {
    this.url = new URL(connection.server);
  }

  async socketOptions(signal: AbortSignal): Promise<SocketOptions> {
    const credential = await this.credentials.current(signal);
    const channel = this.channels.get(credential.cert) ?? this.openChannel(credential);
    this.channels.set(credential.cert, channel);
    const { login, impersonation } = this.connection;
    const basic = login.username && basicAuthorization(`${login.username}:${login.password ?? ''}`);
    const authorization = credential.token ? `Bearer ${credential.token}` : basic;
    const headers = { 'User-Agent': 'playshift', ...impersonation, ...(authorization && { authorization }) };
    return Object.assign({ headers }, await channel);
  }

  /** One try. It resolves once the headers have come. */
  send({ method, path, headers, body, stallMs, signal }: Exchange, options: SocketOptions): Promise<IncomingMessage> {
    const { protocol, port, pathname } = this.url;
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      const length = body ? { 'Content-Length': Buffer.byteLength(body) } : {};
      // On Node 20, a spread with keys after it costs many times what `Object.assign` does.
      const request = (protocol === 'https:' ? https : http).request(
        Object.assign({}, options, {
          host: bareHost(this.url),
          port,
          method,
          path: pathname === '/' ? path : pathname + path,
          headers: Object.assign({}, options.headers, headers, length),
        }),
      );
      let response: IncomingMessage | undefined;
      const stop = (error: Error): void => {
        (response ?? request).destroy(error);
        reject(error);
      };
      const abort = (): void => stop(new Error('the task was stopped'));
      const stall = (): void =>
        stop(Object.assign(new Error(`no answer for ${stallMs / 1000} s`), { code: 'ESTALLED' }));
      // A socket's own timeout does not cover a proxy or a handshake that never ends.
      const timer = stallMs > 0 ? setTimeout(stall, stallMs) : undefined;
      signal.addEventListener('abort', abort);
      request.on('error', reject).on('close', () => {
        clearTimeout(timer);
        signal.removeEventListener('abort', abort);
      });
      request.on('response', (answer) => {
        clearTimeout(timer);
        response = answer;
        this.reached = true;
        if (stallMs > 0 && !answer.complete) request.setTimeout(stallMs, stall);
        resolve(answer);
      });
      request.end(body);
    });
  }

  /** The way to an origin that a redirect names. One that is not the server's `own` learns nothing of the user. */
  detour(server: string, own: boolean): Transport {
    const stranger = { ...this.connection, server, serverName: undefined, login: {}, impersonation: {} };
    const detour =
      this.detours.get(server) ??
      (own ? new Transport({ ...this.connection, server }, this.credentials) : new Transport(stranger));
    this.detours.set(server, detour);
    return detour;
  }

  async close(): Promise<void> {
    for (const detour of this.detours.values()) await detour.close();
    for (const channel of await Promise.allSettled(this.channels.values())) {
      if (channel.status === 'fulfilled') channel.value.agent.destroy();
    }
  }

  private async openChannel({ cert, key }: Credential): Promise<Channel> {
    const { proxy, authority, trust = {}, verify, serverName } = this.connection;
    const secure = this.url.protocol === 'https:';
    const agent = proxy
      ? await proxyAgent(proxy, secure, trust)
      : new (secure ? https : http).Agent({ keepAlive: true });
    // The agent serves one server as one user. The proxy agents name a freed socket differently, and never reuse it.
    Object.assign(agent, { getName: () => this.url.host });
    if (!secure) return { agent };
    // An empty list spares loading Node's authorities where none is consulted.
    const ca = verify ? authority || systemAuthorities(trust) : [];
    try {
      return {
        agent,
        // As in Go, an intermediate authority is trusted without its root.
        secureContext: createSecureContext({ ca, cert, key, allowPartialTrustChain: true }),
        rejectUnauthorized: verify,
        // Through a proxy, Node would check a server that is known by its address against the proxy's name.
        checkServerIdentity: (_host, peer) => checkServerIdentity(serverName ?? bareHost(this.url), peer),
        ...(serverName && !isIP(serverName) && { servername: serverName }),
      };
    } catch (error) {
      throw new Error(`Could not use the client certificate and key: ${messageOf(error)}`);
    }
  }
}
