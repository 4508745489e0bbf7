import { mkdirSync, readdirSync } from 'node:fs';
import { dirname } from 'node:path';
import {
  type AttributeDiff,
  type FileAttributes,
  type FileContext,
  setAttributes,
} from '../../sdk/files/attributes.ts';
import { errorCode, statusOf, under } from '../../sdk/files/status.ts';
import { ModuleFailure } from '../../sdk/module.ts';
import { messageOf } from '../../values/errors.ts';

/** Creates a folder and its missing parents, each with the wanted attributes. Says whether any was missing. */
export function makeFolders(path: string, wanted: FileAttributes, context: FileContext, diff?: AttributeDiff): boolean {
  if (statusOf(path, true)) return false;
  if (context.checkMode) return true;
  makeFolders(dirname(path), wanted, context);
  try {
    mkdirSync(path);
  } catch (error) {
    // Another host's task may have made it meanwhile.
    if (errorCode(error) !== 'EEXIST' || !statusOf(path, true)?.isDirectory()) {
      throw new ModuleFailure(`There was an issue creating ${path} as requested: ${messageOf(error)}`);
    }
  }
  setAttributes(path, wanted, context, diff);
  return true;
}

/** Everything below a folder, each folder before its content. Links are not followed. */
export function* descendants(folder: string): Generator<{ path: string; isFolder: boolean; isLink: boolean }> {
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    const path = under(folder, entry.name);
    yield { path, isFolder: entry.isDirectory(), isLink: entry.isSymbolicLink() };
    if (entry.isDirectory()) yield* descendants(path);
  }
}
