import { dirname, join } from 'node:path';
import { type Arguments, spec } from '#generated/specs/copy.js';
import { setAttributes } from '../sdk/files/attributes.ts';
import { describePath } from '../sdk/files/describe.ts';
import { digest, md5sum } from '../sdk/files/digest.ts';
import { codecFor } from '../sdk/files/encoding.ts';
import type { Content } from '../sdk/files/replace.ts';
import { canAccess, statusOf, under } from '../sdk/files/status.ts';
import { defineModule, type ModuleContext, ModuleFailure, type ModuleResult } from '../sdk/module.ts';
import { dumpJson } from '../values/json-dump.ts';
import { str } from '../values/text.ts';
import { isDict } from '../values/value.ts';
import { type Placed, placeFile } from './copying/place.ts';
import { copyTree } from './copying/tree.ts';
import { type FileEntry, listSource, receive, type SourceItem } from './copying/upload.ts';
import { makeFolders } from './paths/folder.ts';

export default defineModule(spec, (args, context) => {
  const { src, content } = args;
  if (!src && content === undefined) throw new ModuleFailure('src (or content) is required');
  if (!args.dest) throw new ModuleFailure('dest is required');
  if (src && content !== undefined) throw new ModuleFailure('src and content are mutually exclusive');
  const dest = under(context.cwd, args.dest);
  const intoFolder = dest.endsWith('/') || statusOf(dest, true)?.isDirectory();
  if (content !== undefined) {
    if (intoFolder) throw new ModuleFailure('can not use content with a dir as dest');
    const text = isDict(content) || Array.isArray(content) ? dumpJson(content) : str(content);
    return copyFile(
      { kind: 'file', path: '', mode: 0o600, content: codecFor('utf-8').encode(text) },
      dest,
      args,
      context,
    );
  }
  const entries = args._upload
    ? receive(args._upload)
    : listSource(under(context.cwd, src ?? ''), args.local_follow ?? !args.remote_src);
  const [first] = entries;
  if (first?.kind !== 'file') return copyFolder(entries, dest, args, context);
  return copyFile(first, intoFolder ? under(dest, first.path) : dest, args, context);
});

async function copyFile(file: FileEntry, dest: string, args: Arguments, context: ModuleContext): Promise<ModuleResult> {
  const { src, checksum: expected } = args;
  if (!args.force && canAccess(dest))
    return { dest, src, msg: 'file already exists', ...describePath(dest, context.env) };
  const checksum = expected && digest(file.content);
  if (expected && checksum !== expected) {
    throw new ModuleFailure('The content does not match the expected checksum, so it was not copied', {
      checksum,
      expected_checksum: expected,
    });
  }
  if (args.dest?.endsWith('/')) makeFolders(dirname(dest), { ...args, mode: args.directory_mode }, context);
  const mode = args.mode === 'preserve' ? file.mode : args.mode;
  const content = args.remote_src && src ? { from: under(context.cwd, src), twin: true } : file.content;
  try {
    return report(
      await placeFile(dest, content, { ...args, mode, sourceName: src }, context),
      file.content,
      args,
      context,
    );
  } catch (error) {
    if (!(error instanceof ModuleFailure)) throw error;
    throw new ModuleFailure(error.message, { ...error.result, checksum: digest(file.content) });
  }
}

async function copyFolder(
  entries: readonly SourceItem[],
  dest: string,
  args: Arguments,
  context: ModuleContext,
): Promise<ModuleResult> {
  const { src } = args;
  const existed = canAccess(dest);
  const { changed, files } = await copyTree(entries, dest, args, context);
  const diff = context.diffMode ? files.flatMap((file) => file.diff ?? []) : undefined;
  if (args.remote_src) {
    const top = join(dest, entries[0]?.path ?? '');
    const modeChanged = setAttributes(top, { mode: args.mode === 'preserve' ? undefined : args.mode }, context);
    return {
      changed: changed || modeChanged,
      src,
      // Ansible names the copy itself only when `dest` was there.
      dest: existed ? top : dest,
      checksum: null,
      md5sum: null,
      diff,
      ...describePath(dest, context.env),
    };
  }
  // Ansible answers for a folder with one file in it as for that file.
  const [only, second] = files;
  const content = entries.find((entry) => entry.kind === 'file')?.content;
  if (only && content && !second) return { ...report(only, content, args, context), changed };
  return { changed, src, dest: join(dest, '/'), diff };
}

function report(
  { written, diff, ...placed }: Placed,
  content: Content,
  args: Arguments,
  context: ModuleContext,
): ModuleResult {
  return {
    ...placed,
    src: args.src,
    ...(written || args.remote_src ? { md5sum: md5sum(content) } : { path: placed.dest }),
    diff: diff && !written ? diff : diff ? [diff] : [],
    ...describePath(placed.dest, context.env),
  };
}
