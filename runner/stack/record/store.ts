import { randomBytes } from 'node:crypto';
import type { Cluster } from '../../../modules/kubernetes/client/cluster.ts';
import { objectAt, objectsAt, textAt } from '../../../modules/kubernetes/model/object.ts';
import { messageOf } from '../../../modules/values/errors.ts';
import type { Json, JsonObject } from '../../../modules/values/json.ts';
import { parseJson } from '../../../modules/values/json-parse.ts';
import {
  DamagedRecord,
  describeStack,
  type Effect,
  FORMAT,
  type RunRecord,
  type StackName,
  type StackRecord,
  type Stored,
} from './format.ts';
import { bytesOf, LABELS, pack, SECRET_TYPE, Shelf } from './shelf.ts';

const [PARTS, SHA256] = ['playshift/parts', 'playshift/sha256'];

/** Reads and writes a stack's record. The head holds its first part and names the rest, so one write switches all. */
export class Store {
  private head: Json | undefined;
  private exists = false;
  private stored: Stored | undefined;

  constructor(readonly shelf: Shelf) {}

  /** Nothing if there is no such stack. */
  async load(head?: Json): Promise<StackRecord | undefined> {
    this.head = head ?? (await this.shelf.get(''));
    this.exists = this.head !== undefined;
    if (this.head === undefined) return undefined;
    try {
      return await this.read(this.head);
    } catch (error) {
      // A run may have replaced the parts since the head was read.
      const newer = error instanceof DamagedRecord && (await this.shelf.get(''));
      const version = (secret: Json | undefined): unknown => textAt(secret, 'metadata.resourceVersion');
      if (!newer || version(newer) === version(this.head)) throw error;
      return this.load(newer);
    }
  }

  async save(record: StackRecord): Promise<void> {
    const packed = pack(record);
    const { chunks, stored } = packed;
    await this.shelf.store(recordPrefix(stored), packed, 1);
    const annotations = { [PARTS]: String(stored.parts), [SHA256]: stored.sha256 };
    await this.shelf.put('', chunks[0] ?? Buffer.alloc(0), this.exists, annotations);
    this.exists = true;
    this.stored = stored;
  }

  /** Deletes what the record no longer names, a killed run's leftovers too. The parts of a damaged one stay. */
  async tidy(record: StackRecord): Promise<void> {
    const suffixes = await this.shelf.suffixes();
    const needed = new Set([
      this.stored && recordPrefix(this.stored),
      ...record.runs.map((run) =>
        run.status === 'running' ? journalPrefix(record, run) : run.effects && effectsPrefix(record, run),
      ),
    ]);
    for (const suffix of suffixes) {
      const isOurs = suffix.startsWith('record-')
        ? !suffixes.includes(`damaged-${suffix.split('-')[1]}`)
        : suffix.includes(record.id);
      if (isOurs && !needed.has(suffix.replace(/-\d+$/, ''))) await this.shelf.remove(suffix);
    }
  }

  /** Keeps a copy of a damaged head, which the next save replaces. */
  async setAside(): Promise<string> {
    const annotations = objectAt(this.head, 'metadata.annotations');
    const [parts, sha256] = [String(annotations[PARTS]), String(annotations[SHA256])];
    const suffix = `damaged-${/^[0-9a-f]{12}/.exec(sha256)?.[0] ?? randomBytes(6).toString('hex')}`;
    await this.shelf.put(suffix, bytesOf(this.head ?? {}), false, { [PARTS]: parts, [SHA256]: sha256 });
    return this.shelf.nameOf(suffix);
  }

  async saveEffects(record: StackRecord, run: RunRecord, effects: readonly Effect[]): Promise<void> {
    const packed = pack(effects);
    await this.shelf.store(effectsPrefix(record, run), packed);
    run.effects = packed.stored;
  }

  async loadEffects(record: StackRecord, run: RunRecord): Promise<Effect[]> {
    return run.effects ? trusted(await this.shelf.load(effectsPrefix(record, run), run.effects)) : [];
  }

  async removeAll(): Promise<void> {
    for (const suffix of ['', ...(await this.shelf.suffixes())]) await this.shelf.remove(suffix);
  }

  private async read(head: Json): Promise<StackRecord> {
    const { shelf } = this;
    if (textAt(head, 'type') !== SECRET_TYPE) {
      throw new Error(
        `The Secret ${shelf.stack.namespace}/${shelf.nameOf('')} is not a stack's record. Choose another name.`,
      );
    }
    const format = Number(objectAt(head, 'metadata.labels')[LABELS.format]);
    if (format > FORMAT) {
      throw new Error(
        `The record of the stack ${describeStack(shelf.stack)} has format ${format}, and this playshift reads ${FORMAT}. Use a later playshift.`,
      );
    }
    if (format !== FORMAT) throw shelf.damage('it does not state its format');
    const annotations = objectAt(head, 'metadata.annotations');
    const stored = { parts: Number(annotations[PARTS]), sha256: String(annotations[SHA256]) };
    const text = await shelf.load(recordPrefix(stored), stored, [bytesOf(head)]);
    this.stored = stored;
    try {
      const record = trusted<StackRecord>(text);
      if ([record.members, record.runs, record.sites].every(Array.isArray)) return record;
    } catch (error) {
      throw shelf.damage(messageOf(error));
    }
    throw shelf.damage('it lacks its members or its runs');
  }
}

export function emptyRecord(): StackRecord {
  return { id: randomBytes(4).toString('hex'), clusters: {}, members: [], sites: [], runs: [], successors: {} };
}

/** A run that changed nothing gives its number to the next, which must not find its journal. */
export function journalPrefix({ id }: StackRecord, { started }: RunRecord): string {
  return `journal-${id}-${Date.parse(started)}`;
}

export interface FoundStack {
  readonly stack: StackName;
  load(): Promise<StackRecord | undefined>;
}

/** The stacks of one namespace, or of all. */
export async function findStacks(cluster: Cluster, namespace?: string): Promise<FoundStack[]> {
  const path = `/api/v1${namespace ? `/namespaces/${encodeURIComponent(namespace)}` : ''}/secrets`;
  const query = { labelSelector: `${LABELS.part}=head` };
  const heads = objectsAt(await cluster.request({ path, query, what: 'Failed to list the stacks' }), 'items');
  return heads.map((head: JsonObject) => {
    const stack = {
      namespace: textAt(head, 'metadata.namespace') ?? '',
      name: textAt(head, 'metadata.name')?.replace(/^playshift\./, '') ?? '',
    };
    return { stack, load: () => new Store(new Shelf(cluster, stack)).load(head) };
  });
}

/** For a text whose checksum or compression vouches that this format wrote it. */
export function trusted<Data>(text: string): Data {
  return parseJson(text) as Data;
}

function recordPrefix({ sha256 }: Stored): string {
  return `record-${sha256.slice(0, 12).replace(/[^0-9a-f]/g, '0')}`;
}

function effectsPrefix({ id }: StackRecord, { number }: RunRecord): string {
  return `run-${id}-${number}`;
}
