import { type Dirent, existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { isFolder } from '../playbook/paths.ts';

const MOST_FILES = 100_000;
const LARGEST_TEXT = 8 * 1024 * 1024;
const ROOT_MARKS = ['.git', 'galaxy.yml', 'watches.yaml', 'ansible.cfg'];
const NOT_SEARCHED = /^(?:\.git|\.tox|\.?venv|node_modules|site-packages|__pycache__)$/;

/** All the files around what is checked. They say what exists and what is defined, and are not themselves judged. */
export class ProjectFiles {
  private readonly paths: string[] = [];
  /** With too many files, nothing is known to be absent. */
  readonly complete: boolean;
  private readonly texts = new Map<string, string>();

  constructor(checked: readonly string[]) {
    const roots = [...new Set(checked.map((path) => rootAround(isFolder(path) ? path : dirname(path))))];
    const folders = roots.filter((root) => !roots.some((other) => root.startsWith(`${other}/`)));
    for (const folder of folders) {
      if (this.paths.length + folders.length > MOST_FILES) break;
      for (const entry of entriesOf(folder)) {
        if (entry.isFile()) this.paths.push(join(folder, entry.name));
        else if (entry.isDirectory() && !NOT_SEARCHED.test(entry.name)) folders.push(join(folder, entry.name));
      }
    }
    this.complete = this.paths.length + folders.length <= MOST_FILES;
  }

  matching(pattern: RegExp): string[] {
    return this.paths.filter((path) => pattern.test(path));
  }

  /** Empty for a file that is very large or cannot be read. */
  text(path: string): string {
    let text = this.texts.get(path);
    try {
      text ??= statSync(path).size > LARGEST_TEXT ? '' : new TextDecoder().decode(readFileSync(path));
    } catch {
      text = '';
    }
    this.texts.set(path, text);
    return text;
  }
}

/** The checkout that holds a folder. Without one, the folder that holds its playbooks and roles. */
function rootAround(start: string): string {
  let marked: string | undefined;
  for (let folder = start; folder !== dirname(folder) && folder !== homedir(); folder = dirname(folder)) {
    if (ROOT_MARKS.some((mark) => existsSync(join(folder, mark)))) marked = folder;
    if (existsSync(join(folder, '.git'))) break;
  }
  if (marked) return marked;
  const home = /^(.+)\/roles(?:\/[^/]+(?:\/(?:tasks|handlers)\b.*)?)?$/.exec(start)?.[1];
  return home ?? (['tasks', 'playbooks'].includes(basename(start)) ? dirname(start) : start);
}

function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}
