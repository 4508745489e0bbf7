import { createHash } from 'node:crypto';
import { gunzipSync, gzipSync } from 'node:zlib';
import type { Cluster } from '../../../modules/kubernetes/client/cluster.ts';
import { hasStatus, ignoreStatus } from '../../../modules/kubernetes/client/errors.ts';
import type { ApiRequest } from '../../../modules/kubernetes/client/request.ts';
import { type KubeObject, objectsAt, textAt } from '../../../modules/kubernetes/model/object.ts';
import type { Json } from '../../../modules/values/json.ts';
import { stringifyJson } from '../../../modules/values/json-dump.ts';
import { DamagedRecord, describeStack, FORMAT, type StackName, type Stored } from './format.ts';

export const SECRET_TYPE = 'playshift/stack';
export const LABELS = { stack: 'playshift/stack', part: 'playshift/part', format: 'playshift/format' };
/** A Secret holds 1 MiB. */
const PART_BYTES = 700_000;
/** Far above any real record, and below what a string can hold. */
export const MAX_BYTES = 500_000_000;
const ONLY_METADATA = 'application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1,application/json';

/** The Secrets of one stack, each known by what follows `playshift.NAME` in its name. Its requests pass no change set. */
export class Shelf {
  constructor(
    private readonly cluster: Cluster,
    readonly stack: StackName,
    /** Throws unless it is safe to write. */
    private readonly guard: () => void = () => {},
  ) {}

  nameOf(suffix: string): string {
    return `playshift.${this.stack.name}${suffix && `.${suffix}`}`;
  }

  get(suffix: string): Promise<Json | undefined> {
    return this.send('read', { path: `/${this.nameOf(suffix)}` }).catch(ignoreStatus(404));
  }

  async read(suffix: string): Promise<Buffer | undefined> {
    const secret = await this.get(suffix);
    return secret === undefined ? undefined : bytesOf(secret);
  }

  /** Creates or replaces. `exists` says which to try first. */
  async put(suffix: string, bytes: Buffer, exists = false, annotations: Record<string, string> = {}): Promise<void> {
    const name = this.nameOf(suffix);
    const labels = {
      [LABELS.stack]: this.stack.name,
      [LABELS.part]: suffix.split('-', 1)[0] || 'head',
      [LABELS.format]: String(FORMAT),
    };
    const metadata = { name, labels, annotations };
    const body = {
      apiVersion: 'v1',
      kind: 'Secret',
      type: SECRET_TYPE,
      metadata,
      data: { content: bytes.toString('base64') },
    };
    const write = (replaces: boolean): Promise<Json> =>
      this.send('write', replaces ? { method: 'PUT', path: `/${name}`, body } : { method: 'POST', path: '', body });
    await write(exists).catch((error: unknown) => {
      if (!hasStatus(error, exists ? 404 : 409)) throw error;
      return write(!exists);
    });
  }

  async remove(suffix: string): Promise<void> {
    await this.send('delete', { method: 'DELETE', path: `/${this.nameOf(suffix)}` }).catch(ignoreStatus(404));
  }

  /** All but the head. */
  async suffixes(): Promise<string[]> {
    const query = { labelSelector: `${LABELS.stack}=${this.stack.name},${LABELS.part}!=head` };
    const items = objectsAt(await this.send('list', { path: '', query, accept: ONLY_METADATA }), 'items');
    const start = `${this.nameOf('')}.`;
    const names = items.map((item) => textAt(item, 'metadata.name') ?? '');
    return names.filter((name) => name.startsWith(start)).map((name) => name.slice(start.length));
  }

  /** Writes the parts of a packed text from `first` on. */
  async store(prefix: string, { chunks }: Packed, first = 0): Promise<void> {
    for (const [index, chunk] of chunks.entries()) if (index >= first) await this.put(`${prefix}-${index}`, chunk);
  }

  /** The text that `store` wrote. `chunks` are the parts already at hand. */
  async load(prefix: string, { parts, sha256 }: Stored, chunks: Buffer[] = []): Promise<string> {
    for (let index = chunks.length; index < parts; index++) {
      const chunk = await this.read(`${prefix}-${index}`);
      if (!chunk) throw this.damage(`the Secret ${this.nameOf(`${prefix}-${index}`)} is missing`);
      chunks.push(chunk);
    }
    const bytes = Buffer.concat(chunks);
    if (digestOf(bytes) !== sha256) throw this.damage('its content does not match its checksum');
    return gunzipSync(bytes, { maxOutputLength: MAX_BYTES }).toString();
  }

  damage(cause: string): DamagedRecord {
    return new DamagedRecord(`The record of the stack ${describeStack(this.stack)} is damaged: ${cause}`);
  }

  private send(verb: string, request: ApiRequest): Promise<Json> {
    if (request.method) this.guard();
    const path = `/api/v1/namespaces/${this.stack.namespace}/secrets${request.path}`;
    return this.cluster.request({
      ...request,
      path,
      what: `Failed to ${verb} the record of the stack ${describeStack(this.stack)}`,
    });
  }
}

/** The name of the stack whose Secret or Lease this is. */
export function stackKeptIn({ kind, type, metadata }: KubeObject): string | undefined {
  const isOurs = kind === 'Secret' ? type === SECRET_TYPE : kind === 'Lease';
  return isOurs ? /^playshift\.([^.]+)/.exec(metadata.name ?? '')?.[1] : undefined;
}

export interface Packed {
  readonly chunks: readonly Buffer[];
  readonly stored: Stored;
}

export function pack(data: unknown): Packed {
  const bytes = gzipSync(stringifyJson(data));
  const chunks = split(bytes);
  return { chunks, stored: { parts: chunks.length, sha256: digestOf(bytes) } };
}

export function split(bytes: Buffer): Buffer[] {
  const count = Math.ceil(bytes.length / PART_BYTES);
  return Array.from({ length: count }, (_, index) => bytes.subarray(index * PART_BYTES, (index + 1) * PART_BYTES));
}

export function bytesOf(secret: Json): Buffer {
  return Buffer.from(textAt(secret, 'data.content') ?? '', 'base64');
}

function digestOf(bytes: Buffer): string {
  return createHash('sha256').update(bytes).digest('hex');
}
