import { createReadStream, createWriteStream, lstatSync, readdirSync, readlinkSync, statSync } from 'node:fs';
import { join, posix } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { Header } from 'tar-stream';
import { withTemporaryFolder } from '../../sdk/files/temporary.ts';
import { digest, entryName, readArchive } from './archive.ts';
import { type Container, execute, stream } from './exec.ts';
import { copyFailure } from './remote.ts';

// Standard input cannot be closed, and some tars read on until it is, so `head` ends it for them.
const UNPACK = 'size=$1; shift; head -c "$size" | tar "$@"';

interface Item {
  readonly header: Pick<Header, 'name' | 'type' | 'mode' | 'size' | 'uid' | 'gid' | 'linkname'>;
  readonly path: string;
}

class Differs extends Error {}

/** Makes `destination` a copy of the local `source`, and says whether it was not one already. */
export async function upload(
  container: Container,
  source: string,
  destination: string,
  preserve: boolean,
): Promise<boolean> {
  const { checkMode, env } = container.pods.cluster.context;
  // tar takes neither an absolute name nor one that climbs, so that part is where it runs.
  const [, start, rest = ''] = /^(\/|(?:\.\.(?:\/|$))*)(.*)$/s.exec(posix.normalize(destination)) ?? [];
  const [folder, name] = [start || '.', entryName(rest)];
  const all = listItems(container, source, name, true);
  // A folder that the container is rooted or working in keeps its own mode and owner.
  const items = all.filter(({ header }) => header.name !== '.');
  if (await alreadyThere(container, folder, items, preserve)) return false;
  if (checkMode) return true;
  await withTemporaryFolder(env, async (temporary) => {
    const archive = join(temporary, 'upload.tar');
    await writeArchive(items, archive);
    const flags = preserve ? ['-xmpf'] : ['--no-same-permissions', '--no-same-owner', '-xmf'];
    const command = ['sh', '-c', UNPACK, 'sh', String(statSync(archive).size), ...flags, '-', '-C', folder];
    const finished = await execute(container, command, createReadStream(archive));
    if (finished.rc !== 0) throw copyFailure(`write ${destination}`, finished, true);
  });
  return true;
}

function listItems(container: Container, path: string, name: string, follow = false): Item[] {
  const status = follow ? statSync(path) : lstatSync(path);
  const header = { name, mode: status.mode & 0o7777, uid: status.uid, gid: status.gid, size: 0, linkname: '' };
  if (status.isFile()) return [{ path, header: { ...header, type: 'file', size: status.size } }];
  if (status.isSymbolicLink()) return [{ path, header: { ...header, type: 'symlink', linkname: readlinkSync(path) } }];
  if (!status.isDirectory()) {
    container.pods.cluster.context.warn(`${path} was not copied: it is not a file, folder or link`);
    return [];
  }
  const children = readdirSync(path).flatMap((child) =>
    listItems(container, join(path, child), posix.join(name, child)),
  );
  return [{ path, header: { ...header, type: 'directory' } }, ...children];
}

/** Reads back what the container has, and stops at the first difference. */
async function alreadyThere(
  container: Container,
  folder: string,
  items: readonly Item[],
  preserve: boolean,
): Promise<boolean> {
  const unseen = new Map(items.map((item) => [item.header.name, item]));
  const tops = [...unseen.keys()].filter((name) => !unseen.has(posix.dirname(name))).map((name) => `./${name}`);
  if (tops.length === 0) return true;
  const compare = async (found: Header, body: AsyncIterable<Buffer>): Promise<void> => {
    const item = unseen.get(found.name);
    if (!item) return;
    if (!(await matches(item, found, body, preserve))) throw new Differs();
    unseen.delete(found.name);
  };
  try {
    await stream(container, ['tar', '-cf', '-', '-C', folder, ...tops], (archive) => readArchive(archive, compare));
  } catch (error) {
    if (!(error instanceof Differs)) throw error;
  }
  return unseen.size === 0;
}

async function matches(
  { header, path }: Item,
  found: Header,
  body: AsyncIterable<Buffer>,
  preserve: boolean,
): Promise<boolean> {
  if (found.type !== header.type || found.size !== header.size) return false;
  if (header.type === 'symlink') return found.linkname === header.linkname;
  if (preserve && (found.mode & 0o7777) !== header.mode) return false;
  return header.type === 'directory' || (await digest(body)) === (await digest(createReadStream(path)));
}

async function writeArchive(items: readonly Item[], file: string): Promise<void> {
  const archive = (await import('tar-stream')).pack();
  const fill = async (): Promise<void> => {
    for (const { header, path } of items) {
      if (header.type !== 'file') archive.entry(header);
      // A streamx stream works where Node's do, though their types differ.
      else await pipeline(createReadStream(path), archive.entry(header) as unknown as NodeJS.WritableStream);
    }
    archive.finalize();
  };
  await Promise.all([fill(), pipeline(archive, createWriteStream(file))]);
}
