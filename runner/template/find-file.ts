import { existsSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { expandPath } from '../../modules/sdk/paths.ts';
import { InputError } from '../../modules/values/errors.ts';
import type { TemplateSurroundings } from './plugins.ts';
import { shadowOf } from './shadow.ts';

type Search = Pick<TemplateSurroundings, 'searchPath' | 'baseDirectory' | 'env'> &
  Partial<Pick<TemplateSurroundings, 'session'>>;

/** Finds a task's file as Ansible does: in `folder` (files, templates, vars) of each search path, then beside it. */
export function findFile(search: Search, folder: string, name: string): string | undefined {
  const shadow = search.session && shadowOf(search.session);
  return candidates(search, folder, name)
    .map((path) => shadow?.toRead(path) ?? path)
    .find(existsSync);
}

export function requireFile(search: Search, folder: string, name: string): string {
  const found = findFile(search, folder, name);
  if (found !== undefined) return found;
  const tried = candidates(search, folder, name).join('\n\t');
  throw new InputError(`Could not find or access '${name}'\nSearched in:\n\t${tried}`);
}

function candidates({ searchPath, baseDirectory, env }: Search, folder: string, name: string): string[] {
  const path = name.startsWith('~') ? expandPath(name, env) : name;
  if (isAbsolute(path)) return [path];
  const bases = [...new Set([...searchPath, baseDirectory])];
  return bases.flatMap((base) => [join(base, folder, path), join(base, path)]);
}
