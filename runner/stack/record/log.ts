import { constants, gunzipSync, gzipSync } from 'node:zlib';
import { messageOf } from '../../../modules/values/errors.ts';
import { stringifyJson } from '../../../modules/values/json-dump.ts';
import type { Line } from './format.ts';
import { MAX_BYTES, type Shelf, split } from './shelf.ts';
import { trusted } from './store.ts';

/** Each append writes the last Secret again, so that one stays small. */
const FULL_BYTES = 24_000;

/** A running run's lines in Secrets: one stream of gzip members, one member for each append. */
export class Log {
  private waiting: Line[] = [];
  private writing: Promise<void> = Promise.resolve();
  private tail: Buffer = Buffer.alloc(0);
  private index = 0;
  private prefix: string | undefined;

  /** `open` enters the run in the record, and gives the start of the Secrets' names. */
  constructor(
    private readonly shelf: Shelf,
    private readonly open: () => Promise<string>,
  ) {}

  get isOpen(): boolean {
    return this.prefix !== undefined;
  }

  add(line: Line): void {
    this.waiting.push(line);
  }

  /** Resolves once all lines so far are stored. Those that come during one request share the next. */
  flush(): Promise<void> {
    const done = this.writing.then(() => this.append());
    this.writing = done.catch(() => {});
    return done;
  }

  /** Waits for the request under way, and drops the rest. */
  close(): Promise<void> {
    this.waiting = [];
    return this.writing;
  }

  private async append(): Promise<void> {
    if (this.waiting.length === 0) return;
    this.prefix ??= await this.open();
    const lines = this.waiting.splice(0);
    const member = gzipSync(lines.map((line) => `${stringifyJson(line)}\n`).join(''));
    const chunks = split(Buffer.concat([this.tail, member]));
    try {
      for (const [at, chunk] of chunks.entries()) {
        await this.shelf.put(`${this.prefix}-${this.index + at}`, chunk, at === 0 && this.tail.length > 0);
      }
    } catch (error) {
      this.waiting = lines.concat(this.waiting);
      throw error;
    }
    const last = chunks.at(-1) ?? this.tail;
    const isFull = last.length > FULL_BYTES;
    this.index += chunks.length - (isFull ? 0 : 1);
    this.tail = isFull ? Buffer.alloc(0) : last;
  }
}

/** The lines that a killed run left. It may have died between two parts of an append, whose writes were then never sent. */
export async function readLog(shelf: Shelf, prefix: string): Promise<Line[]> {
  const count = (await shelf.suffixes()).filter((suffix) => suffix.startsWith(`${prefix}-`)).length;
  const chunks: Buffer[] = [];
  for (let index = 0; index < count; index++) {
    const chunk = await shelf.read(`${prefix}-${index}`);
    if (!chunk) throw shelf.damage(`the Secret ${shelf.nameOf(`${prefix}-${index}`)} is missing`);
    chunks.push(chunk);
  }
  try {
    const text = gunzipSync(Buffer.concat(chunks), { finishFlush: constants.Z_SYNC_FLUSH, maxOutputLength: MAX_BYTES });
    return text
      .toString()
      .split('\n')
      .slice(0, -1)
      .map(trusted<Line>);
  } catch (error) {
    throw shelf.damage(`the journal of its last run cannot be read (${messageOf(error)})`);
  }
}
