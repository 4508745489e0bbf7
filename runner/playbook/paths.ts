import { readdirSync, type Stats, statSync } from 'node:fs';
import { extname, join } from 'node:path';

export const YAML_EXTENSIONS = ['.yml', '.yaml', '.json', ''];

export function isFile(path: string): boolean {
  return statOf(path)?.isDirectory() === false;
}

export function isFolder(path: string): boolean {
  return statOf(path)?.isDirectory() === true;
}

/** `NAME.yml` or its like in a folder; if that is itself a folder, every variable file in it, in order. */
export function findYamlFiles(folder: string, name: string, extensions = YAML_EXTENSIONS): string[] {
  const found = extensions.map((extension) => join(folder, name + extension)).find(statOf);
  if (found === undefined) return [];
  return isFolder(found) ? filesUnder(found) : [found];
}

function filesUnder(folder: string): string[] {
  return readdirSync(folder)
    .sort()
    .filter((name) => !name.startsWith('.') && !name.endsWith('~') && YAML_EXTENSIONS.includes(extname(name)))
    .flatMap((name) => (isFolder(join(folder, name)) ? filesUnder(join(folder, name)) : [join(folder, name)]));
}

function statOf(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}
