import { createHash } from 'node:crypto';
import { posix } from 'node:path';
import { Readable } from 'node:stream';
import type { Header } from 'tar-stream';

type Chunks = AsyncIterable<Buffer>;

/** Hands each entry of a tar archive to `visit`, which need not read the body. An empty stream has no entries. */
export async function readArchive(
  archive: Chunks,
  visit: (header: Header, body: Chunks) => Promise<void>,
): Promise<void> {
  const entries = (await import('tar-stream')).extract();
  const source = Readable.from(archive, { objectMode: false });
  source.on('error', (error) => entries.destroy(error));
  source.on('data', (chunk) => entries.write(chunk) || source.pause()).on('end', () => entries.end(undefined));
  entries.on('drain', () => source.resume());
  try {
    for await (const entry of entries) {
      // The types of tar-stream do not say that a body is made of Buffers.
      await visit({ ...entry.header, name: entryName(entry.header.name) }, entry as Chunks);
      entry.resume();
    }
  } finally {
    source.destroy();
  }
}

/** One spelling of a name: without `./` in front or `/` behind. */
export function entryName(name: string): string {
  return posix.normalize(name).replace(/(.)\/$/, '$1');
}

export async function digest(content: Chunks): Promise<string> {
  const hash = createHash('sha256');
  for await (const chunk of content) hash.update(chunk);
  return hash.digest('hex');
}
