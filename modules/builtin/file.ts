import { closeSync, openSync, rmSync, unlinkSync } from 'node:fs';
import { type Arguments, spec } from '#generated/specs/file.js';
import { findAccount } from '../sdk/files/accounts.ts';
import { describePath, stateOf } from '../sdk/files/describe.ts';
import { realPath, statusOf, under } from '../sdk/files/status.ts';
import { defineModule, type ModuleContext, ModuleFailure, type ModuleResult } from '../sdk/module.ts';
import { messageOf } from '../values/errors.ts';
import { descendants, makeFolders } from './paths/folder.ts';
import { ensureHardLink, ensureSymbolicLink } from './paths/link.ts';
import { applyAttributes, type PathTask } from './paths/task.ts';
import { readTime } from './paths/time.ts';

type Wanted = NonNullable<Arguments['state']>;

const ENSURE: Readonly<Record<Wanted, (task: PathTask) => ModuleResult>> = {
  absent: ensureAbsent,
  directory: ensureFolder,
  file: ensureFile,
  hard: ensureHardLink,
  link: ensureSymbolicLink,
  touch,
};

export default defineModule(spec, (args, context) => {
  // With a final slash, the system would look through a link to what it points at.
  const given = under(context.cwd, args.path).replace(/(?<=[^/])\/+$/, '');
  const found = stateOf(statusOf(given));
  const wanted = args.state ?? (found !== 'absent' ? found : args.recurse ? 'directory' : 'file');
  const follows = found === 'link' && args.follow && (wanted === 'file' || wanted === 'directory');
  const path = follows ? realPath(given) : given;
  const shown = follows ? path : args.path;
  try {
    const task = observe(path, shown, wanted, args, context);
    const result = ENSURE[wanted](task);
    return { ...result, diff: context.diffMode ? task.diff : undefined, ...describePath(path, context.env) };
  } catch (error) {
    const details = error instanceof ModuleFailure ? error.result : {};
    throw new ModuleFailure(messageOf(error), { path: shown, ...details, ...describePath(path, context.env) });
  }
});

function observe(path: string, shown: string, wanted: Wanted, args: Arguments, context: ModuleContext): PathTask {
  if (args.recurse && wanted !== 'directory')
    throw new ModuleFailure("recurse option requires state to be 'directory'");
  if (args.src && wanted !== 'link' && wanted !== 'hard')
    throw new ModuleFailure('src is only for state=link and state=hard');
  if (context.checkMode) warnOfMissingAccounts(args, context);
  const state = stateOf(statusOf(path));
  const side = (value: string): PathTask['diff']['before'] => ({
    path: shown,
    state: state === wanted ? undefined : value,
  });
  const byDefault = wanted === 'touch' ? 'now' : 'preserve';
  const times = {
    atime: readTime(args.access_time ?? byDefault, args.access_time_format, context.env),
    mtime: readTime(args.modification_time ?? byDefault, args.modification_time_format, context.env),
  };
  return { path, shown, state, times, args, context, diff: { before: side(state), after: side(wanted) } };
}

function warnOfMissingAccounts({ owner, group }: Arguments, context: ModuleContext): void {
  for (const [database, noun, name] of [
    ['passwd', 'user', owner],
    ['group', 'group', group],
  ] as const) {
    if (name && !/^\d+$/.test(name) && !findAccount(database, name, context.env)) {
      context.warn(`failed to look up ${noun} ${name}. Create ${noun} up to this point in real play`);
    }
  }
}

function ensureAbsent({ path, shown, state, context, diff }: PathTask): ModuleResult {
  if (state === 'directory' && context.diffMode) {
    const inside = [...descendants(path)];
    const paths = (folders: boolean): string[] =>
      inside.filter(({ isFolder }) => isFolder === folders).map((entry) => entry.path);
    diff.before.path_content = { directories: paths(true), files: paths(false) };
  }
  if (state === 'directory' && realPath(path) === '/') throw new ModuleFailure('refusing to remove the root directory');
  if (state !== 'absent' && !context.checkMode) {
    if (state === 'directory') rmSync(path, { recursive: true, force: true });
    else unlinkSync(path);
  }
  return { changed: state !== 'absent', path: shown, state: 'absent' };
}

function ensureFile(task: PathTask): ModuleResult {
  const { path, shown, state } = task;
  if (state !== 'file' && state !== 'hard')
    throw new ModuleFailure(`file (${shown}) is ${state}, cannot continue`, { state });
  return { changed: applyAttributes(task, path), path: shown };
}

function ensureFolder(task: PathTask): ModuleResult {
  const { path, shown, state, args, context, diff } = task;
  if (state !== 'directory' && state !== 'absent') throw new ModuleFailure(`${shown} already exists as a ${state}`);
  const created = makeFolders(path, args, context, diff);
  const changed = applyAttributes(task, path) || created;
  const inside =
    args.recurse &&
    !created &&
    applyInside({ ...task, diff: { before: {}, after: {} } }, path, new Set([realPath(path)]));
  return { changed: changed || inside, path: shown };
}

function applyInside(task: PathTask, folder: string, visited: Set<string>): boolean {
  let changed = false;
  for (const { path, isLink } of descendants(folder)) {
    changed = applyAttributes(task, path) || changed;
    const target = isLink && task.args.follow ? realPath(path) : undefined;
    if (target === undefined || visited.has(target)) continue;
    visited.add(target);
    changed = applyAttributes(task, target) || changed;
    if (statusOf(target)?.isDirectory()) changed = applyInside(task, target, visited) || changed;
  }
  return changed;
}

function touch(task: PathTask): ModuleResult {
  const { path, shown, state, args, context } = task;
  const creates = state === 'absent' && !context.checkMode;
  try {
    if (creates) closeSync(openSync(path, 'a'));
  } catch (error) {
    throw new ModuleFailure('Error, could not touch target.', { details: messageOf(error) });
  }
  try {
    return { changed: applyAttributes(task, args.follow ? realPath(path) : path) || state === 'absent', dest: shown };
  } catch (error) {
    if (creates) unlinkSync(path);
    throw error;
  }
}
