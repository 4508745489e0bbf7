import { createReadStream, createWriteStream, mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { replaceFile } from '../../sdk/files/replace.ts';
import { statusOf } from '../../sdk/files/status.ts';
import { withTemporaryFolder } from '../../sdk/files/temporary.ts';
import { type ModuleContext, ModuleFailure } from '../../sdk/module.ts';
import { digest, entryName, readArchive } from './archive.ts';
import { type Container, stream } from './exec.ts';
import { copyFailure, operand } from './remote.ts';

/** For each relative name, the local file that holds its content, or `null` for a folder. */
type Fetched = Map<string, string | null>;

/**
 * Makes `destination` a copy of the container's `source`, and says whether it was not one already.
 * All is fetched before anything is written, so a broken connection leaves the old files as they were.
 */
export function download(
  container: Container,
  source: string,
  isFolder: boolean,
  destination: string,
): Promise<boolean> {
  const { context } = container.pods.cluster;
  return withTemporaryFolder(context.env, async (temporary) => {
    let changed = false;
    for (const [name, content] of await (isFolder ? fetchFolder : fetchFile)(container, operand(source), temporary)) {
      if (await place(join(destination, name), content, context)) changed = true;
    }
    return changed;
  });
}

async function fetchFile(container: Container, source: string, temporary: string): Promise<Fetched> {
  const file = join(temporary, 'content');
  const finished = await stream(container, ['cat', source], (content) => pipeline(content, createWriteStream(file)));
  if (finished.rc !== 0) throw copyFailure(`read ${source}`, finished);
  return new Map([['.', file]]);
}

/** Only files and folders are taken, and only below the destination: a container is not trusted with more. */
async function fetchFolder(container: Container, source: string, temporary: string): Promise<Fetched> {
  const fetched: Fetched = new Map();
  const finished = await stream(container, ['tar', '-cf', '-', '-C', source, '.'], (archive) =>
    readArchive(archive, async ({ name, type, linkname }, body) => {
      if (/^(\/|\.\.(\/|$))/.test(name)) throw new ModuleFailure(`The pod sent '${name}', which is outside ${source}`);
      const linked = type === 'link' && fetched.get(entryName(linkname));
      if (type === 'directory' || linked) {
        fetched.set(name, linked || null);
      } else if (type === 'file' && !fetched.has(name)) {
        const file = join(temporary, String(fetched.size));
        await pipeline(body, createWriteStream(file));
        fetched.set(name, file);
      } else {
        container.pods.cluster.context.warn(`${join(source, name)} was not copied: it is not a file or folder`);
      }
    }),
  );
  if (finished.rc !== 0) throw copyFailure(`read ${source}`, finished);
  return fetched;
}

async function place(path: string, content: string | null, context: ModuleContext): Promise<boolean> {
  const status = statusOf(path, true);
  if (status && status.isDirectory() !== (content === null)) {
    throw new ModuleFailure(
      `Cannot copy a ${content === null ? 'folder over the file' : 'file over the folder'} ${path}`,
    );
  }
  if (status && content === null) return false;
  if (
    content !== null &&
    status?.isFile() &&
    (await digest(createReadStream(path))) === (await digest(createReadStream(content)))
  ) {
    return false;
  }
  if (context.checkMode) return true;
  mkdirSync(content === null ? path : dirname(path), { recursive: true });
  if (content !== null) replaceFile(path, { from: content }, {}, context);
  return true;
}
