import { readlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Arguments } from '#generated/specs/copy.js';
import { type FileAttributes, setAttributes } from '../../sdk/files/attributes.ts';
import { statusOf } from '../../sdk/files/status.ts';
import { type ModuleContext, ModuleFailure } from '../../sdk/module.ts';
import { makeFolders } from '../paths/folder.ts';
import { putLink } from '../paths/link.ts';
import { type Placed, placeFile } from './place.ts';
import type { SourceItem } from './upload.ts';

/** Copies a folder's entries into `dest`, adding and replacing but never removing. */
export async function copyTree(
  entries: readonly SourceItem[],
  dest: string,
  args: Arguments,
  context: ModuleContext,
): Promise<{ changed: boolean; files: Placed[] }> {
  const parents = new Set(entries.map(({ path }) => dirname(path)));
  const files: Placed[] = [];
  const newFolders: [path: string, wanted: FileAttributes][] = [];
  // A remote folder's own entry makes `dest`, with the source's mode.
  const base = args.remote_src && entries[0]?.path === '' ? dirname(dest) : dest;
  let changed = makeFolders(base, { ...args, mode: args.directory_mode }, context);
  for (const entry of entries) {
    context.signal.throwIfAborted();
    const path = entry.path === '' ? dest : join(dest, entry.path);
    const status = statusOf(path, entry.kind === 'folder');
    if (entry.kind === 'folder') {
      if (status && !status.isDirectory()) throw new ModuleFailure(`Destination ${path} is not a directory`);
      const wanted = { ...args, mode: args.directory_mode ?? (args.remote_src && !status ? entry.mode : undefined) };
      if (!status) {
        changed = makeFolders(path, {}, context) || changed;
        newFolders.unshift([path, wanted]);
      } else if (args.remote_src || (entry.path !== '' && !parents.has(entry.path))) {
        changed = setAttributes(path, args.remote_src ? { ...args, mode: undefined } : wanted, context) || changed;
      }
    } else if (status && !args.force) continue;
    else if (entry.kind === 'link') {
      const differs = !status?.isSymbolicLink() || readlinkSync(path) !== entry.target;
      if (differs && !context.checkMode) putLink('link', entry.target, path);
      changed = setAttributes(path, { owner: args.owner, group: args.group }, context) || differs || changed;
    } else {
      const preserves = args.mode === 'preserve' || (args.remote_src && !status);
      const mode = preserves ? entry.mode : args.remote_src ? undefined : args.mode;
      files.push(await placeFile(path, entry.content, { ...args, mode }, context));
    }
  }
  // Last and innermost first, since a folder's mode may forbid writing in it.
  for (const [path, wanted] of newFolders) setAttributes(path, wanted, context);
  return { changed: changed || files.some((file) => file.changed), files };
}
