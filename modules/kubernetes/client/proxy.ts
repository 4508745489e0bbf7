import type { Agent } from 'node:http';
import { BlockList, isIP } from 'node:net';
import type { Environment } from '../../sdk/module.ts';
import { InputError } from '../../values/place.ts';

export interface ProxyArguments {
  readonly proxy?: string | undefined;
  readonly no_proxy?: string | undefined;
  readonly proxy_headers?: { proxy_basic_auth?: string; basic_auth?: string; user_agent?: string } | undefined;
}

export interface ProxySettings {
  readonly url: string;
  readonly headers: Readonly<Record<string, string>>;
}

/** The `proxy` argument, else the cluster's `proxy-url`, else the environment's, which loopback never uses. */
export function chooseProxy(
  server: string,
  args: ProxyArguments,
  configured: string | undefined,
  env: Environment,
): ProxySettings | undefined {
  const named = args.proxy || configured;
  const ambient = server.startsWith('https:') ? env.HTTPS_PROXY || env.https_proxy : env.HTTP_PROXY || env.http_proxy;
  const written = named || ambient;
  if (!written || isExempt(server, args.no_proxy)) return undefined;
  if (!named && (isLoopback(server) || isExempt(server, env.NO_PROXY || env.no_proxy))) return undefined;
  const url = written.includes('://') ? written : `http://${written}`;
  if (!URL.canParse(url) || !/^https?:/i.test(url)) throw new InputError('The proxy must be an http or https URL');
  const {
    proxy_basic_auth = env.K8S_AUTH_PROXY_HEADERS_PROXY_BASIC_AUTH,
    basic_auth = env.K8S_AUTH_PROXY_HEADERS_BASIC_AUTH,
    user_agent = env.K8S_AUTH_PROXY_HEADERS_USER_AGENT,
  } = args.proxy_headers ?? {};
  const headers = {
    ...(proxy_basic_auth && { 'Proxy-Authorization': basicAuthorization(proxy_basic_auth) }),
    ...(basic_auth && { Authorization: basicAuthorization(basic_auth) }),
    ...(user_agent && { 'User-Agent': user_agent }),
  };
  return { url, headers };
}

export async function proxyAgent({ url, headers }: ProxySettings): Promise<Agent> {
  const { HttpsProxyAgent } = await import('https-proxy-agent');
  return new HttpsProxyAgent(url, { keepAlive: true, headers });
}

export function basicAuthorization(userAndPassword: string): string {
  return `Basic ${Buffer.from(userAndPassword).toString('base64')}`;
}

export function isLoopback(url: string): boolean {
  return /^(?:localhost|127\.\d+\.\d+\.\d+|\[::1\])$/.test(new URL(url).hostname);
}

/** A URL's host, without the brackets of an IPv6 address. */
export function bareHost(url: URL): string {
  return url.hostname.replace(/^\[|\]$/g, '');
}

/** Whether a `no_proxy` list has the server: as `*`, a host or domain with or without a port, or a network. */
function isExempt(server: string, list = ''): boolean {
  const url = new URL(server);
  const host = bareHost(url);
  const names = [host, `${url.hostname}:${url.port || (url.protocol === 'https:' ? 443 : 80)}`];
  return (list.toLowerCase().match(/[^\s,]+/g) ?? []).some((entry) => {
    if (entry.includes('/')) return inNetwork(host, entry);
    const domain = entry.replace(/^\*?\./, '');
    return entry === '*' || names.some((name) => name === domain || name.endsWith(`.${domain}`));
  });
}

function inNetwork(host: string, network: string): boolean {
  const [address = '', bits] = network.split('/');
  const version = isIP(host);
  if (version === 0 || version !== isIP(address) || !(Number(bits) <= (version === 4 ? 32 : 128))) return false;
  const family = version === 4 ? 'ipv4' : 'ipv6';
  const block = new BlockList();
  block.addSubnet(address, Number(bits), family);
  return block.check(host, family);
}
