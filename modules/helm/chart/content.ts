import { createHash } from 'node:crypto';
import { cpSync, createReadStream, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { pipeline, Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { readArchive } from '../../kubernetes/pods/archive.ts';
import { statusOf } from '../../sdk/files/status.ts';
import type { JsonObject } from '../../values/json.ts';
import { readMapping } from '../values/read.ts';

/** Files by their path from a chart's top. */
export type Files = ReadonlyMap<string, Buffer>;

/** Helm refuses a chart of more than 100 MiB. A folder may hold more, which its .helmignore leaves out. */
const MAX_BYTES = 100 * 1024 * 1024;
const MAX_FILES = 20_000;
const PACKED_SUBCHART = /^(?:charts\/[^/]+\/)*charts\/[^/]+\.tgz$/;

/**
 * The files of a chart's folder or archive, with packed subcharts opened, since packing one again changes its bytes.
 * Gives nothing for a chart that is too large or cannot be read: helm then has the last word on it.
 */
export async function readChart(path: string): Promise<Files | undefined> {
  const files = new Map<string, Buffer>();
  let room = MAX_BYTES;
  const reserve = (bytes: number): void => {
    room -= bytes;
    if (room < 0 || files.size > MAX_FILES) throw new RangeError('the chart is too large');
  };
  const add = async (name: string, content: Buffer): Promise<void> => {
    if (PACKED_SUBCHART.test(name)) await unpack(Readable.from([content]), `${name}/`);
    else files.set(name, content);
  };
  const unpack = (packed: Readable, prefix: string): Promise<void> =>
    readArchive(
      pipeline(packed, createGunzip(), () => {}),
      async ({ name, type, size = 0 }, body) => {
        if (type !== 'file') return;
        reserve(size);
        const chunks: Buffer[] = [];
        for await (const chunk of body) chunks.push(chunk);
        await add(prefix + name.slice(name.indexOf('/') + 1), Buffer.concat(chunks));
      },
    );
  try {
    if (!statSync(path).isDirectory()) await unpack(createReadStream(path), '');
    else {
      for (const { name, size } of filesUnder(path)) {
        reserve(size);
        await add(name, readFileSync(join(path, name)));
      }
    }
    return files;
  } catch {
    return undefined;
  }
}

/** The plain files under a folder, through links, and without Git's. */
export function* filesUnder(root: string, prefix = ''): Generator<{ name: string; size: number }> {
  for (const entry of readdirSync(join(root, prefix))) {
    const name = prefix + entry;
    const status = entry === '.git' ? undefined : statusOf(join(root, name), true);
    if (status?.isDirectory()) yield* filesUnder(root, `${name}/`);
    else if (status?.isFile()) yield { name, size: status.size };
  }
}

/** Copies what `filesUnder` gives. */
export function copyChart(folder: string, copy: string): void {
  cpSync(realpathSync(folder), copy, { recursive: true, dereference: true, filter: (path) => !path.endsWith('/.git') });
}

export function digestOf(files: Files): string {
  const hash = createHash('sha256');
  for (const [name, content] of [...files].sort(([a], [b]) => (a < b ? -1 : 1))) {
    hash.update(`${name}\0${content.length}\0`).update(content);
  }
  return hash.digest('hex').slice(0, 32);
}

/** The mapping in one of helm's own files, or an empty one if there is none. */
export function readYamlFile(path: string): JsonObject {
  return statusOf(path, true)?.isFile() ? readMapping(readFileSync(path)).values : {};
}

/** The mapping in one of a chart's files. */
export function mappingIn(files: Files | undefined, name: string): JsonObject {
  const content = files?.get(name);
  return content ? readMapping(content).values : {};
}
