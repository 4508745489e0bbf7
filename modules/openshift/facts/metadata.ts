import { fetchBytes } from '../../sdk/http/request.ts';
import type { ModuleContext } from '../../sdk/module.ts';
import { messageOf } from '../../values/errors.ts';
import { parseValue } from '../../values/json-parse.ts';
import { splitLines } from '../../values/text.ts';
import { type Dict, isDict } from '../../values/value.ts';

type Headers = Readonly<Record<string, string>>;

const TIMEOUT_SECONDS = 10;
/** An instance that is a network hop away gets no answer at all to a token request. */
const TOKEN_TIMEOUT_SECONDS = 2;
const MAX_REQUESTS = 2000;
/** These hold the instance's access keys. */
const CREDENTIALS = /\/(?:security|identity)-credentials\/?$/;

export class MetadataUnavailable extends Error {}

/** A cloud's metadata service. It is asked directly, never through a proxy. */
export class MetadataService {
  private requests = 0;

  constructor(
    private readonly origin: string,
    private readonly context: ModuleContext,
  ) {}

  async document(path: string, headers: Headers = {}): Promise<Dict> {
    const document = parseValue(await this.request('GET', path, headers), `the metadata at ${path}`);
    if (!isDict(document)) throw new MetadataUnavailable(`${path} is not a JSON object`);
    return document;
  }

  /** The tree in EC2's format: a folder is a page that lists its entries. */
  async tree(headers: Headers = {}, folder = '/latest/meta-data/'): Promise<Dict> {
    const tree: Dict = new Map();
    for (const entry of await this.lines(folder, headers)) {
      const path = folder + entry.replace(/[?#%\\]/g, encodeURIComponent);
      if (entry === '' || CREDENTIALS.test(path)) continue;
      // The lines under public-keys/ are `0=name`, which are not paths.
      if (entry.endsWith('/') && entry !== 'public-keys/') tree.set(entry.slice(0, -1), await this.tree(headers, path));
      else {
        const lines = await this.lines(path, headers);
        tree.set(entry, lines.length === 1 ? (lines[0] ?? '') : lines);
      }
    }
    return tree;
  }

  /** The header for IMDSv2, or none where the service speaks only IMDSv1. */
  async ec2Session(): Promise<Headers> {
    try {
      const lifetime = { 'X-aws-ec2-metadata-token-ttl-seconds': '300' };
      const token = await this.request('PUT', '/latest/api/token', lifetime, TOKEN_TIMEOUT_SECONDS);
      return { 'X-aws-ec2-metadata-token': token.trim() };
    } catch (error) {
      if (error instanceof MetadataUnavailable) return {};
      throw error;
    }
  }

  private async lines(path: string, headers: Headers): Promise<string[]> {
    return splitLines(await this.request('GET', path, headers)).map((line) => line.trim());
  }

  private async request(method: string, path: string, headers: Headers, timeout = TIMEOUT_SECONDS): Promise<string> {
    if (++this.requests > MAX_REQUESTS) throw new MetadataUnavailable(`it has more than ${MAX_REQUESTS} entries`);
    try {
      const { env, signal } = this.context;
      const options = {
        env,
        signal,
        method,
        headers,
        timeout,
        useProxy: false,
        useNetrc: false,
        redirects: 'none',
      } as const;
      return (await fetchBytes(this.origin.replace(/\/$/, '') + path, options)).toString();
    } catch (error) {
      this.context.signal.throwIfAborted();
      throw new MetadataUnavailable(messageOf(error));
    }
  }
}
