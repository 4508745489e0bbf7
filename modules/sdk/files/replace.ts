import {
  chmodSync,
  closeSync,
  constants,
  openSync,
  readFileSync,
  readSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { messageOf } from '../../values/errors.ts';
import { type Environment, ModuleFailure } from '../module.ts';
import { type AttributeDiff, type FileAttributes, type FileContext, setAttributes } from './attributes.ts';
import { copyAttributes, copyRights, copyTimes } from './likeness.ts';
import { readContext, writeContext } from './selinux.ts';
import { canAccess, errorCode, realPath, statusOf } from './status.ts';
import { randomName } from './temporary.ts';

/** Text, bytes, or the path of a file that holds them. A `twin` also gets that file's times and extended attributes. */
export type Content = string | Uint8Array | { readonly from: string; readonly twin?: boolean };

/** Why a rename fails on a file that can still be written, such as one mounted into a container. */
const NOT_REPLACEABLE = new Set(['EPERM', 'EACCES', 'EBUSY', 'ETXTBSY', 'EXDEV', 'EROFS']);
const CHUNK_BYTES = 1 << 18;

/**
 * Writes a file so that a reader sees all of the old content or all of the new. It keeps its rights unless
 * `wanted` has others, and has them before it appears. A link is written through unless `follow` is false.
 * `diff` notes how they differ from those that it would have had. Nothing happens in check mode.
 */
export function replaceFile(
  path: string,
  content: Content,
  wanted: FileAttributes,
  context: FileContext,
  follow = true,
  diff?: AttributeDiff,
): void {
  if (context.checkMode) return;
  const target = follow ? realPath(path) : path;
  if (statusOf(target)?.isCharacterDevice()) {
    // Such as /dev/null, which a file must never take the place of.
    write(target, content, 'w', 0o666);
    return;
  }
  const staged = join(dirname(target), `.playshift-${randomName()}`);
  const { mode, owner, group } = wanted;
  try {
    write(staged, content, 'wx', 0o600);
    if (typeof content === 'object' && 'from' in content && content.twin) {
      copyAttributes('xattr', content.from, staged, context.env);
      copyTimes(content.from, staged);
    }
    inherit(staged, target, context);
    setAttributes(staged, { mode, owner, group }, context, diff);
    renameSync(staged, target);
  } catch (error) {
    if (canAccess(staged)) rmSync(staged);
    if (error instanceof ModuleFailure) throw error;
    if (!wanted.unsafe_writes || !NOT_REPLACEABLE.has(errorCode(error))) throw explain(error, target);
    write(target, content, 'w', 0o666);
    setAttributes(target, { mode, owner, group }, context);
  }
  setAttributes(target, { ...wanted, mode: undefined }, context, diff);
}

/** Copies a file to `PATH.PID.YYYY-MM-DD@HH:MM:SS~`, with its rights and times. Gives that name. */
export function backUp(path: string, env: Environment): string {
  const status = statSync(path);
  const now = new Date();
  const local = new Date(now.getTime() - now.getTimezoneOffset() * 60_000);
  const stamp = local.toISOString().slice(0, 19).replace('T', '@');
  // One process can back a file up twice in a second.
  let number = process.pid;
  while (statusOf(`${path}.${number}.${stamp}~`)) number++;
  const backup = `${path}.${number}.${stamp}~`;
  try {
    write(backup, { from: path }, 'wx', 0o600);
    copyRights(path, status, backup, env);
    copyTimes(path, backup);
  } catch (error) {
    // A part of a file would pass for a good backup. One that was there first is someone else's.
    if (errorCode(error) !== 'EEXIST' && statusOf(backup)) rmSync(backup);
    throw new ModuleFailure(`Could not back up ${path}: ${messageOf(error)}`);
  }
  return backup;
}

/** A file's bytes, piece by piece. Each piece is valid until the next is asked for. */
export function* readChunks(path: string): Generator<Buffer> {
  const descriptor = openSync(path, 'r');
  try {
    const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
    for (let size = readSync(descriptor, buffer); size > 0; size = readSync(descriptor, buffer)) {
      yield buffer.subarray(0, size);
    }
  } finally {
    closeSync(descriptor);
  }
}

export function chunksOf(content: Content): Iterable<string | Uint8Array> {
  return typeof content === 'object' && 'from' in content ? readChunks(content.from) : [content];
}

export function bytesOf(content: Content): Buffer {
  return typeof content === 'object' && 'from' in content ? readFileSync(content.from) : Buffer.from(content);
}

function write(path: string, content: Content, flag: string, mode: number): void {
  const descriptor = openSync(path, flag, mode);
  try {
    for (const chunk of chunksOf(content)) writeFileSync(descriptor, chunk);
  } finally {
    closeSync(descriptor);
  }
}

function inherit(staged: string, target: string, { env }: FileContext): void {
  const previous = statusOf(target);
  if (!previous || previous.isSymbolicLink()) {
    chmodSync(staged, 0o666 & ~process.umask());
    return;
  }
  copyRights(target, previous, staged, env);
  const context = readContext(target, env);
  if (context && context.join() !== readContext(staged, env)?.join()) writeContext(staged, context, env);
}

function explain(error: unknown, target: string): ModuleFailure {
  const folder = dirname(target);
  if (!canAccess(folder)) return new ModuleFailure(`Destination directory ${folder} does not exist`);
  if (!canAccess(folder, constants.W_OK)) return new ModuleFailure(`Destination ${folder} not writable`);
  return new ModuleFailure(`Could not replace ${target}: ${messageOf(error)}`);
}
