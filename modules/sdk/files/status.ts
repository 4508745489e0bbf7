import { accessSync, existsSync, lstatSync, readlinkSync, realpathSync, type Stats, statSync } from 'node:fs';
import { basename, dirname, isAbsolute, join } from 'node:path';

const MISSING = new Set(['ENOENT', 'ENOTDIR', 'ELOOP']);
const MAX_LINKS = 40;

/** A path's status, or nothing if it does not exist. A symbolic link is followed only on request. */
export function statusOf(path: string, follow = false): Stats | undefined {
  try {
    return (follow ? statSync : lstatSync)(path, { throwIfNoEntry: false });
  } catch (error) {
    if (MISSING.has(errorCode(error))) return undefined;
    throw error;
  }
}

/** `mode` is made of `R_OK`, `W_OK` and `X_OK`; without it, this asks whether the path exists. */
export function canAccess(path: string, mode?: number): boolean {
  // This spares a missing path the cost of an exception.
  if (!existsSync(path)) return false;
  try {
    accessSync(path, mode);
    return true;
  } catch {
    return false;
  }
}

/** Where a path leads through every link, even if nothing is there yet. */
export function realPath(path: string, links = 0): string {
  try {
    return realpathSync.native(path);
  } catch {
    if (dirname(path) === path) return path;
    const last = join(realPath(dirname(path), links), basename(path));
    if (links >= MAX_LINKS || !statusOf(last)?.isSymbolicLink()) return last;
    return realPath(under(dirname(last), readlinkSync(last)), links + 1);
  }
}

/** A path made absolute. Unlike `resolve`, it keeps `..` and a final slash, whose meaning depends on links. */
export function under(folder: string, path: string): string {
  return isAbsolute(path) || path === '' ? path : `${folder.replace(/\/$/, '')}/${path}`;
}

/** A system error's name, such as `ENOENT`. */
export function errorCode(error: unknown): string {
  return error instanceof Error && 'code' in error ? String(error.code) : '';
}
