import { readdirSync, readFileSync, readlinkSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { PERMISSION_BITS } from '../../sdk/files/mode.ts';
import type { Content } from '../../sdk/files/replace.ts';
import { realPath, statusOf, under } from '../../sdk/files/status.ts';
import { ModuleFailure } from '../../sdk/module.ts';
import { toValue } from '../../values/json.ts';
import { str } from '../../values/text.ts';
import { isDict, PythonObject, type Value } from '../../values/value.ts';

/** One thing to copy. `path` is relative to the destination, and a folder comes before what is in it. */
export type SourceItem =
  FileEntry | { kind: 'folder'; path: string; mode: number } | { kind: 'link'; path: string; target: string };
export type FileEntry = { kind: 'file'; path: string; mode: number; content: Content };

const MAX_SENT_BYTES = 128 * 1024 * 1024;

/**
 * Files from the controller, as a module's argument. In one process they are not read until they are needed. Under
 * `become` they travel in the arguments, since the other user may not be able to read them.
 */
export class Upload extends PythonObject {
  readonly typeName = 'upload';

  constructor(readonly entries: readonly SourceItem[]) {
    super();
  }

  toString(): string {
    return `${this.entries.length} files`;
  }

  override serialize(): Value {
    let room = MAX_SENT_BYTES;
    const pack = (content: Content): object => {
      if (typeof content === 'string' || !('from' in content)) return { data: Buffer.from(content).toString('base64') };
      const { size } = statSync(content.from);
      if (size > room) return content;
      room -= size;
      return pack(readFileSync(content.from));
    };
    return toValue(
      this.entries.map((entry) =>
        entry.kind === 'file' ? { ...entry, content: undefined, ...pack(entry.content) } : entry,
      ),
    );
  }
}

export function receive(upload: Value): readonly SourceItem[] {
  if (upload instanceof Upload) return upload.entries;
  return (Array.isArray(upload) ? upload : []).filter(isDict).map((fields): SourceItem => {
    const text = (key: string): string => str(fields.get(key) ?? '');
    const [kind, path, mode] = [text('kind'), text('path'), Number(text('mode'))];
    if (kind === 'link') return { kind, path, target: text('target') };
    if (kind === 'folder') return { kind, path, mode };
    return {
      kind: 'file',
      path,
      mode,
      content: fields.has('from') ? { from: text('from') } : Buffer.from(text('data'), 'base64'),
    };
  });
}

/** The one file that the runner sent, or, where the module runs without it, the file at `src`. */
export function uploadedFile(upload: Value | undefined, src: string, cwd: string): Content {
  const [entry] = upload ? receive(upload) : listSource(under(cwd, src), true);
  if (entry?.kind !== 'file') throw new ModuleFailure(`Source ${src} is a directory, and a file is needed`);
  return entry.content;
}

/** A file, or a folder and all that is in it. With a final slash, the folder stands for the destination itself. */
export function listSource(source: string, followLinks: boolean): SourceItem[] {
  if (!statusOf(source, true)) throw new ModuleFailure(`Source ${source} not found`);
  const entries: SourceItem[] = [];
  const visit = (from: string, path: string, ancestors: readonly string[]): void => {
    const status = statusOf(from, true);
    const real = status?.isDirectory() ? realPath(from) : '';
    const loops = real !== '' && ancestors.some((ancestor) => `${ancestor}/`.startsWith(join(real, '/')));
    const keepsLink = ancestors.length > 0 && (!followLinks || loops) && statusOf(from)?.isSymbolicLink();
    if (!status || keepsLink) entries.push({ kind: 'link', path, target: readlinkSync(from) });
    else if (status.isDirectory()) {
      entries.push({ kind: 'folder', path, mode: status.mode & PERMISSION_BITS });
      for (const name of readdirSync(from).sort()) visit(under(from, name), join(path, name), [...ancestors, real]);
    } else if (status.isFile() || status.isCharacterDevice()) {
      entries.push({ kind: 'file', path, mode: status.mode & PERMISSION_BITS, content: { from } });
    } else throw new ModuleFailure(`Cannot copy ${from}: it is not a regular file`);
  };
  visit(source, /\/\.?$/.test(source) ? '' : basename(source), []);
  return entries;
}
