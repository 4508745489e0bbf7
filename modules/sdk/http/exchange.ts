import { createReadStream, readFileSync, statSync } from 'node:fs';
import type { Agent, IncomingMessage, RequestOptions } from 'node:http';
import { isIP } from 'node:net';
import type { SecureContext, ConnectionOptions as TlsOptions } from 'node:tls';
import type { Content } from '../files/replace.ts';
import type { ModuleCall } from '../module.ts';
import { proxyTrust, systemAuthorities, trustVariables } from './authorities.ts';
import { ambientProxy, bareHost, basicAuthorization, credentialsOf } from './proxy.ts';

export interface ConnectionOptions extends Pick<ModuleCall, 'env' | 'signal'> {
  /** Seconds of silence after which a request fails. */
  readonly timeout?: number | undefined;
  readonly useProxy?: boolean | undefined;
  readonly validateCerts?: boolean | undefined;
  /** PEM text, in place of `caPath`. */
  readonly authority?: string | undefined;
  /** Paths of PEM files. */
  readonly caPath?: string | undefined;
  readonly clientCert?: string | undefined;
  readonly clientKey?: string | undefined;
  readonly ciphers?: readonly string[] | undefined;
  readonly unixSocket?: string | undefined;
}

export interface Message {
  readonly url: URL;
  readonly method: string;
  readonly headers: Readonly<Record<string, string>>;
  readonly body: Content | undefined;
}

export class TimedOut extends Error {}

let lastContext: { readonly key: string; readonly context: SecureContext } | undefined;

/** One request and the head of its reply. */
export async function exchange(
  { url, method, headers, body }: Message,
  options: ConnectionOptions,
): Promise<IncomingMessage> {
  const { timeout = 30, signal, unixSocket } = options;
  const secure = url.protocol === 'https:';
  const proxy = options.useProxy === false || unixSocket ? undefined : ambientProxy(url, options.env);
  const target = { host: bareHost(url), port: url.port, path: url.pathname + url.search, headers };
  const route: RequestOptions = proxy && !secure ? throughProxy(proxy, url, headers) : target;
  const agent: Agent | false =
    proxy && secure
      ? new (await import('https-proxy-agent')).HttpsProxyAgent(proxy, {
          signal,
          ...proxyTrust(proxy.href, options.env),
        })
      : false;
  const overTls = secure || proxy?.protocol === 'https:';
  const { request } = overTls ? await import('node:https') : await import('node:http');
  const tls = overTls && (await tlsOptions(route.host ?? '', options));
  return new Promise((resolve, reject) => {
    const outgoing = request({ ...route, ...tls, method, agent, signal, socketPath: unixSocket });
    let reply: IncomingMessage | undefined;
    const expire = (): void => {
      const error = new TimedOut('timed out');
      (reply ?? outgoing).destroy(error);
      reject(error);
    };
    // A socket's own timeout starts only once it is connected.
    const connecting = setTimeout(expire, timeout * 1000).unref();
    outgoing.setTimeout(timeout * 1000, expire);
    outgoing.on('socket', (socket) => {
      if (socket.connecting) socket.once('connect', () => clearTimeout(connecting));
      else clearTimeout(connecting);
    });
    outgoing.on('error', reject).on('response', (incoming) => {
      clearTimeout(connecting);
      reply = incoming;
      resolve(incoming);
    });
    if (typeof body === 'object' && 'from' in body) {
      outgoing.setHeader('Content-Length', statSync(body.from).size);
      createReadStream(body.from)
        .on('error', (error) => outgoing.destroy(error))
        .pipe(outgoing);
    } else {
      if (body !== undefined) outgoing.setHeader('Content-Length', Buffer.byteLength(body));
      outgoing.end(body);
    }
  });
}

/** Plain HTTP is handed to the proxy whole, since many allow tunnels only to port 443. */
function throughProxy(proxy: URL, url: URL, headers: Message['headers']): RequestOptions {
  const credentials = credentialsOf(proxy);
  return {
    host: bareHost(proxy),
    port: proxy.port,
    path: url.origin + url.pathname + url.search,
    headers: {
      Host: url.host,
      ...headers,
      ...(credentials && { 'Proxy-Authorization': basicAuthorization(credentials.join(':')) }),
    },
  };
}

/** Left to itself, Node takes the server's name from a `Host` header, and loses its address behind a proxy. */
async function tlsOptions(host: string, options: ConnectionOptions): Promise<TlsOptions> {
  const { checkServerIdentity } = await import('node:tls');
  return {
    secureContext: await secureContext(options),
    rejectUnauthorized: options.validateCerts !== false,
    servername: isIP(host) ? '' : host,
    checkServerIdentity: (_name, certificate) => checkServerIdentity(host, certificate),
  };
}

async function secureContext({
  authority,
  caPath,
  clientCert,
  clientKey = clientCert,
  ciphers,
  env,
}: ConnectionOptions): Promise<SecureContext> {
  const tls = await import('node:tls');
  const read = (path: string | undefined): string | undefined => (path ? readFileSync(path, 'utf8') : undefined);
  const ca = authority ?? read(caPath) ?? systemAuthorities(trustVariables(env));
  const settings = { ca, cert: read(clientCert), key: read(clientKey), ciphers: ciphers?.join(':') };
  // Parsing a system's authorities takes longer than most requests.
  const key = JSON.stringify(settings);
  if (lastContext?.key !== key) lastContext = { key, context: tls.createSecureContext(settings) };
  return lastContext.context;
}
