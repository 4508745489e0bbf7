import { BlockList, isIP } from 'node:net';
import { unescape as percentDecode } from 'node:querystring';
import { InputError } from '../../values/errors.ts';
import type { Environment } from '../module.ts';

export type Credentials = readonly [name: string, password: string];

/** The proxy that the environment names for a URL. As in Python, the lower-case variables come first. */
export function ambientProxy(url: URL, env: Environment): URL | undefined {
  const read = (name: string): string | undefined => env[name] ?? env[name.toUpperCase()];
  const written = read(`${url.protocol.slice(0, -1)}_proxy`);
  return written && !isExempt(url.href, read('no_proxy')) ? new URL(proxyUrl(written)) : undefined;
}

/** A proxy's URL, which may have been written without its scheme. */
export function proxyUrl(written: string): string {
  const url = written.includes('://') ? written : `http://${written}`;
  if (!URL.canParse(url) || !/^https?:/i.test(url)) throw new InputError('The proxy must be an http or https URL');
  return url;
}

export function credentialsOf({ username, password }: URL): Credentials | undefined {
  return username ? [percentDecode(username), percentDecode(password)] : undefined;
}

export function basicAuthorization(userAndPassword: string): string {
  return `Basic ${Buffer.from(userAndPassword).toString('base64')}`;
}

/** A URL's host, without the brackets of an IPv6 address. */
export function bareHost(url: URL): string {
  return url.hostname.replace(/^\[|\]$/g, '');
}

/** Whether a `no_proxy` list has the server: as `*`, a host or domain with or without a port, or a network. */
export function isExempt(server: string, list = ''): boolean {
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
