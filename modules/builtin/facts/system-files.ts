import { existsSync, readdirSync, readFileSync, realpathSync } from 'node:fs';
import { basename } from 'node:path';

/** Facts by their names without `ansible_`. One that is `undefined` is left out. */
export type Facts = Record<string, unknown>;

/** A system file's trimmed text, or nothing where it is missing or closed to this user. */
export type Reader = (path: string) => string | undefined;

/** The system's files, for facts that come from many. */
export interface Tree {
  readonly read: Reader;
  list(folder: string): string[];
  /** The name of the file that a link leads to. */
  target(link: string): string | undefined;
}

export const SYSTEM: Tree = {
  read: readSystemFile,
  list: listSystemFolder,
  target: (link) => (existsSync(link) ? basename(realpathSync.native(link)) : undefined),
};

export function readSystemFile(path: string): string | undefined {
  try {
    // Most are missing, and an exception costs more than a look.
    return existsSync(path) ? readFileSync(path, 'utf8').trim() : undefined;
  } catch {
    return undefined;
  }
}

export function listSystemFolder(path: string): string[] {
  try {
    return existsSync(path) ? readdirSync(path).sort() : [];
  } catch {
    return [];
  }
}

/** The words of each line that has any, without comments. */
export function readRows(path: string): string[][] {
  const lines = readSystemFile(path)?.split('\n') ?? [];
  return lines
    .map(
      (line) =>
        line
          .replace(/(?:^|\s)[#;].*/, '')
          .match(/\S+/g)
          ?.slice() ?? [],
    )
    .filter((words) => words.length > 0);
}

/** `NAME="value"` lines, as in /etc/os-release. */
export function parseAssignments(text = ''): Partial<Record<string, string>> {
  return Object.fromEntries(
    Array.from(text.matchAll(/^(\w+)=(["']?)(.*)\2\s*$/gm), ([, name, , value]) => [name, value]),
  );
}
