import { constants } from 'node:fs';
import { delimiter, resolve } from 'node:path';
import { canAccess, statusOf } from '../files/status.ts';

/** The first executable file of that name in the folders. */
export function findProgram(name: string, folders: readonly (string | undefined)[]): string | undefined {
  const candidates = folders.flatMap((folder) => (folder ? [resolve(folder, name)] : []));
  return candidates.find((file) => canAccess(file, constants.X_OK) && statusOf(file, true)?.isFile());
}

export function findOnPath(name: string, env: Readonly<Record<string, string | undefined>>): string | undefined {
  return findProgram(name, env.PATH?.split(delimiter) ?? []);
}
