import type { Agent } from 'node:http';
import { proxyTrust, type TrustVariables } from '../../sdk/http/authorities.ts';
import { basicAuthorization, isExempt, proxyUrl } from '../../sdk/http/proxy.ts';
import type { Environment } from '../../sdk/module.ts';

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
  const url = /^socks5h?:/i.test(written) && URL.canParse(written) ? written : proxyUrl(written);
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

export async function proxyAgent(
  { url, headers }: ProxySettings,
  tunnel: boolean,
  trust: TrustVariables,
): Promise<Agent> {
  if (/^socks/i.test(url)) {
    const { SocksProxyAgent } = await import('socks-proxy-agent');
    // As in kubectl, the proxy resolves the server's name.
    return new SocksProxyAgent(url.replace(/^socks5:/i, 'socks5h:'), { keepAlive: true });
  }
  const options = { keepAlive: true, headers, ...proxyTrust(url, trust) };
  // Plain HTTP is handed to the proxy whole, since many allow tunnels only to port 443.
  if (!tunnel) return new (await import('http-proxy-agent')).HttpProxyAgent(url, options);
  const { HttpsProxyAgent } = await import('https-proxy-agent');
  return new HttpsProxyAgent(url, options);
}

export function isLoopback(url: string): boolean {
  return /^(?:localhost|127\.\d+\.\d+\.\d+|\[::1\])$/.test(new URL(url).hostname);
}
