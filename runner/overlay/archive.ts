import { createHash } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { pack } from 'tar-stream';
import manifest from '../../package.json' with { type: 'json' };
import { OVERLAY } from '../installation.ts';
import { COLLECTION_FOLDER, isShipped } from './layout.ts';

/** A file, or without content a folder. */
interface Member {
  readonly name: string;
  readonly content?: Buffer | undefined;
}

/** Writes playshift.core into a folder, as the archive that `ansible-galaxy` installs, and gives its path. */
export async function writeArchive(folder: string): Promise<string> {
  const members = readMembers(join(OVERLAY, COLLECTION_FOLDER));
  const listing = jsonMember('FILES.json', { files: [{ name: '.' }, ...members].map(describeMember), format: 1 });
  const description = jsonMember('MANIFEST.json', {
    collection_info: {
      namespace: 'playshift',
      name: 'core',
      version: manifest.version,
      description: manifest.description,
      authors: ['playshift'],
      readme: 'README.md',
      tags: ['kubernetes', 'openshift'],
      dependencies: {},
    },
    file_manifest_file: describeMember(listing),
    format: 1,
  });
  const archive = pack();
  const bytes = buffer(archive);
  for (const { name, content } of [description, listing, ...members]) {
    archive.entry({ name, type: content ? 'file' : 'directory', mtime: new Date(0) }, content ?? '');
  }
  archive.finalize();
  const path = join(folder, `playshift-core-${manifest.version}.tar.gz`);
  mkdirSync(folder, { recursive: true });
  writeFileSync(path, gzipSync(await bytes));
  return path;
}

function readMembers(root: string): Member[] {
  return readdirSync(root, { recursive: true, encoding: 'utf8' })
    .filter(isShipped)
    .sort()
    .map((name) => ({
      name,
      content: statSync(join(root, name)).isFile() ? readFileSync(join(root, name)) : undefined,
    }));
}

function jsonMember(name: string, data: object): Member {
  return { name, content: Buffer.from(JSON.stringify(data, undefined, 1)) };
}

function describeMember({ name, content }: Member): object {
  return {
    name,
    ftype: content ? 'file' : 'dir',
    chksum_type: content ? 'sha256' : null,
    chksum_sha256: content ? createHash('sha256').update(content).digest('hex') : null,
    format: 1,
  };
}
