import { linkSync, readdirSync, readlinkSync, renameSync, rmdirSync, rmSync, symlinkSync } from 'node:fs';
import { dirname } from 'node:path';
import { realPath, statusOf, under } from '../../sdk/files/status.ts';
import { randomName } from '../../sdk/files/temporary.ts';
import { ModuleFailure, type ModuleResult } from '../../sdk/module.ts';
import { messageOf } from '../../values/errors.ts';
import { applyAttributes, type PathTask } from './task.ts';

export function ensureSymbolicLink(task: PathTask): ModuleResult {
  const { path, shown, state, args, context, diff } = task;
  const current = state === 'link' ? readlinkSync(path) : undefined;
  const src = args.src ?? current;
  if (src === undefined) throw new ModuleFailure('src is required for creating new symlinks');
  const target = under(dirname(path), src);
  if (!args.force && args.src !== undefined && !statusOf(target, true)) {
    const msg = `src file does not exist: ${target}. Set force: true for a dangling link.`;
    throw new ModuleFailure(msg, { src });
  }
  if (!args.force && state !== 'link' && state !== 'absent') {
    throw new ModuleFailure(`refusing to convert from ${state} to symlink for ${shown}`);
  }
  if (state === 'directory' && readdirSync(path).length > 0) {
    throw new ModuleFailure(`the directory ${shown} is not empty, refusing to convert it`);
  }
  const differs = current !== src;
  if (differs && current !== undefined) [diff.before.src, diff.after.src] = [current, src];
  if (differs && context.checkMode) return { changed: true, dest: shown, src };
  if (differs) putLink('link', src, path);
  if (args.follow && !statusOf(path, true)) {
    context.warn('The target of the link does not exist, so it got no attributes. Set follow: false to mean the link.');
    return { changed: differs, dest: shown, src };
  }
  return { changed: applyAttributes(task, args.follow ? realPath(path) : path) || differs, dest: shown, src };
}

export function ensureHardLink(task: PathTask): ModuleResult {
  const { path, shown, state, args, context } = task;
  const result = { dest: shown, src: args.src ?? null };
  if (args.src === undefined) {
    if (state !== 'hard') throw new ModuleFailure('src is required for creating new hardlinks');
    return { ...result, changed: applyAttributes(task, path) };
  }
  const src = under(context.cwd, args.src);
  const source = statusOf(src, args.follow);
  if (!source) throw new ModuleFailure('src does not exist', result);
  const existing = statusOf(path);
  const differs = existing?.ino !== source.ino || existing.dev !== source.dev;
  if (differs && !args.force && state !== 'absent' && state !== 'link') {
    throw new ModuleFailure(
      `Cannot link, ${state === 'hard' ? 'different hard link' : state} exists at destination`,
      result,
    );
  }
  if (differs && !context.checkMode) putLink('hard', args.follow ? realPath(src) : src, path);
  return { ...result, changed: applyAttributes(task, path) || differs };
}

/** Makes a link, which takes the place of a file, link or empty folder in one step. */
export function putLink(kind: 'link' | 'hard', target: string, path: string): void {
  const existing = statusOf(path);
  const staged = existing ? under(dirname(path), `.playshift-${randomName()}`) : path;
  try {
    (kind === 'link' ? symlinkSync : linkSync)(target, staged);
    if (existing?.isDirectory()) rmdirSync(path);
    if (existing) renameSync(staged, path);
  } catch (error) {
    if (existing) rmSync(staged, { force: true });
    throw new ModuleFailure(`Error while ${existing ? 'replacing' : 'linking'}: ${messageOf(error)}`);
  }
}
