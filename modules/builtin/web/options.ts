import { createWriteStream } from 'node:fs';
import { basename } from 'node:path';
import { unescape as percentDecode } from 'node:querystring';
import { pipeline } from 'node:stream/promises';
import type { Arguments } from '#generated/specs/get_url.js';
import { statusOf, under } from '../../sdk/files/status.ts';
import type { HttpOptions, Reply } from '../../sdk/http/request.ts';
import { type ModuleContext, ModuleFailure } from '../../sdk/module.ts';
import { toValue } from '../../values/json.ts';
import { str } from '../../values/text.ts';

type RequestArguments = Omit<Arguments, 'dest' | 'checksum' | 'backup'>;

/** The request that the arguments shared by `uri` and `get_url` ask for. `cached` is a copy that may be fresh enough. */
export function httpOptions(args: RequestArguments, { cwd, env, signal }: ModuleContext, cached?: string): HttpOptions {
  if (args.use_gssapi) throw new ModuleFailure('use_gssapi needs Ansible: install ansible-core and gssapi');
  const copy = cached && !args.force ? statusOf(cached, true) : undefined;
  return {
    env,
    signal,
    timeout: args.timeout,
    headers: {
      'User-Agent': args.http_agent,
      ...(args.force && { 'Cache-Control': 'no-cache' }),
      ...(copy?.isFile() && { 'If-Modified-Since': copy.mtime.toUTCString() }),
      ...Object.fromEntries(Object.entries(args.headers ?? {}).map(([name, value]) => [name, str(toValue(value))])),
    },
    credentials: args.url_username ? [args.url_username, args.url_password ?? ''] : undefined,
    forceBasicAuth: args.force_basic_auth,
    useNetrc: args.use_netrc,
    useProxy: args.use_proxy,
    validateCerts: args.validate_certs,
    clientCert: args.client_cert && under(cwd, args.client_cert),
    clientKey: args.client_key && under(cwd, args.client_key),
    ciphers: args.ciphers,
    decompress: args.decompress,
    unredirectedHeaders: args.unredirected_headers,
  };
}

export function saveBody({ body }: Reply, path: string): Promise<void> {
  return pipeline(body, createWriteStream(path));
}

/** `dest`, or, if that is a folder, the name in it that the server or else the URL suggests. */
export function destinationFor(dest: string, { headers, url }: Reply): string {
  if (!statusOf(dest, true)?.isDirectory()) return dest;
  const [, quoted, bare] = /\bfilename=(?:"([^"]*)"|([^\s;]+))/i.exec(headers['content-disposition'] ?? '') ?? [];
  const name = [basename(quoted ?? bare ?? ''), fileNameIn(url)].find((candidate) => !/^\.{0,2}$/.test(candidate));
  return under(dest, name ?? 'index.html');
}

export function fileNameIn(url: string): string {
  return percentDecode(new URL(url).pathname).split('/').at(-1) ?? '';
}
