import { resolve } from 'node:path';
import { COERCIONS } from '../../../modules/sdk/coerce.ts';
import { fetchBytes, type HttpOptions } from '../../../modules/sdk/http/request.ts';
import { InputError } from '../../../modules/values/errors.ts';
import { str } from '../../../modules/values/text.ts';
import type { Value } from '../../../modules/values/value.ts';
import { settingFinder } from '../../settings/settings.ts';
import { choose, decodeText, dictFrom, numberFrom, textOf } from '../filters/arguments.ts';
import { iterate } from '../operators/sequence.ts';
import type { Lookup, Named, PluginContext } from '../plugins.ts';
import { linesOf } from './commands.ts';
import { flagOption, readOptions } from './options.ts';

/** The options that `ansible_lookup_url_NAME`, the same environment variable in capitals, or `[url_lookup]` can also set. */
const CONFIGURABLE = {
  ca_path: null,
  ciphers: null,
  follow_redirects: 'urllib2',
  force: false,
  force_basic_auth: false,
  http_agent: 'ansible-httpget',
  timeout: 10,
  unix_socket: null,
  unredirected_headers: null,
  use_gssapi: false,
  use_netrc: true,
};
const OPTIONS = {
  ...CONFIGURABLE,
  headers: new Map(),
  password: '',
  split_lines: true,
  use_proxy: true,
  username: null,
  validate_certs: true,
};
const REDIRECTS = { urllib2: 'urllib2', all: 'all', yes: 'all', none: 'none', no: 'none', safe: 'safe' } as const;

export const url: Lookup = async (terms, named, context) => {
  const options = readOptions(OPTIONS, new Map([...(await configured(context)), ...named]));
  if (flagOption(options.use_gssapi)) {
    const ansibles = await context.surroundings.foreignPlugins?.lookup('ansible.builtin.url');
    if (ansibles) return ansibles(terms, named, context);
    throw new InputError('use_gssapi needs Ansible to be installed');
  }
  const request = {
    ...requestFor(options, context.surroundings.cwd),
    env: context.surroundings.env,
    signal: context.surroundings.signal,
  };
  const results: Value[][] = [];
  for (const term of terms) {
    const text = decodeText(await fetchBytes(textOf(term, 'a URL'), request));
    results.push(flagOption(options.split_lines) ? linesOf(text) : [text]);
  }
  return results.flat();
};

async function configured(context: PluginContext): Promise<Named> {
  const found = new Map<string, Value>();
  const find = settingFinder(context.surroundings);
  for (const option of Object.keys(CONFIGURABLE)) {
    const key = option.replace('http_', '');
    const name = `lookup_url_${key.replace('unredirected', 'unredir')}`;
    const variable = await context.variable(`ansible_${name}`);
    found.set(option, variable ?? find(name.toUpperCase(), `url_lookup.${key}`)?.text ?? null);
  }
  return found;
}

function requestFor(options: Record<keyof typeof OPTIONS, Value>, cwd: string): Omit<HttpOptions, 'env' | 'signal'> {
  const headers = dictFrom(options.headers, 'headers must be a dictionary');
  const optionalPath = (value: Value): string | undefined => (value === null ? undefined : resolve(cwd, str(value)));
  const optionalList = (value: Value): string[] | undefined =>
    value === null ? undefined : iterate(COERCIONS.array.convert(value) ?? value).map(str);
  return {
    headers: {
      'User-Agent': str(options.http_agent),
      ...(flagOption(options.force) && { 'Cache-Control': 'no-cache' }),
      ...Object.fromEntries(Array.from(headers, ([name, value]) => [str(name), str(value)])),
    },
    credentials: options.username === null ? undefined : [str(options.username), str(options.password)],
    forceBasicAuth: flagOption(options.force_basic_auth),
    redirects: choose(REDIRECTS, options.follow_redirects, 'follow_redirects'),
    timeout: numberFrom(COERCIONS.number.convert(options.timeout) ?? options.timeout, 'timeout must be a number'),
    useNetrc: flagOption(options.use_netrc),
    useProxy: flagOption(options.use_proxy),
    validateCerts: flagOption(options.validate_certs),
    caPath: optionalPath(options.ca_path),
    unixSocket: optionalPath(options.unix_socket),
    ciphers: optionalList(options.ciphers),
    unredirectedHeaders: optionalList(options.unredirected_headers),
  };
}
