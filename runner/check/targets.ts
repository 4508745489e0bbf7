import { readdirSync, readFileSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { InputError } from '../../modules/values/errors.ts';
import { isFile, isFolder } from '../playbook/paths.ts';

/** A playbook or list of tasks, or one task file of a role. */
export type Target =
  { readonly file: string; readonly role?: undefined } | { readonly file: string | undefined; readonly role: string };

const NOT_SEARCHED = /^(\.|(node_modules|collections|files|templates|vars|defaults|group_vars|host_vars)$)/;

/** What to check for a path: itself, or the playbooks and roles under it. Playbooks come first. */
export function targetsOf(path: string): Target[] {
  if (isFile(path)) {
    const role = roleAround(path);
    return [role ? { file: path, role } : { file: path }];
  }
  if (!isFolder(path)) throw new InputError(`Could not find or access '${path}'`);
  const found = search(path);
  if (found.length === 0) throw new InputError(`${path} holds no playbook, role or tasks/ folder`);
  return [...found.filter(({ role }) => !role), ...found.filter(({ role }) => role)];
}

/** The name that `tasks_from` would give a role's task file. */
export function entryPoint(role: string, file: string): string {
  return relative(join(role, 'tasks'), file);
}

function search(folder: string): Target[] {
  const entries = readdirSync(folder, { withFileTypes: true }).filter(({ name }) => !NOT_SEARCHED.test(name));
  const paths = (wanted: (entry: (typeof entries)[number]) => boolean): string[] =>
    entries
      .filter(wanted)
      .map(({ name }) => join(folder, name))
      .sort();
  const inTasks = isFolder(join(folder, 'tasks')) ? yamlUnder(join(folder, 'tasks')) : [];
  const playbooks = [...paths((entry) => !entry.isDirectory() && /\.ya?ml$/.test(entry.name)), ...inTasks].filter(
    (file) => kindOf(file) === 'playbook',
  );
  // A role may keep manifests and templates among its tasks. One that a task includes is checked there.
  const tasks = inTasks.filter((file) => kindOf(file) === 'tasks');
  if (isRole(folder))
    return [
      { role: folder, file: undefined },
      ...tasks.map((file) => ({ role: folder, file })),
      ...playbooks.map((file) => ({ file })),
    ];
  const deeper = paths((entry) => entry.isDirectory() && entry.name !== 'tasks').flatMap(search);
  return [...[...playbooks, ...tasks].map((file) => ({ file })), ...deeper];
}

function kindOf(file: string): 'playbook' | 'tasks' | 'other' {
  const text = isFile(file) ? new TextDecoder().decode(readFileSync(file)) : '';
  const [, indent] = /^(?:[ \t]*(?:#.*|---.*)?\r?\n)*( *)(?:-\s|\[)/.exec(text) ?? [];
  if (indent === undefined) return 'other';
  return new RegExp(`^${indent}(?:- +| {2})(?:hosts|(?:ansible\\.builtin\\.)?import_playbook)\\s*:`, 'm').test(text)
    ? 'playbook'
    : 'tasks';
}

function yamlUnder(folder: string): string[] {
  return readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((name) => /\.ya?ml$/.test(name))
    .sort()
    .map((name) => join(folder, name));
}

function isRole(folder: string): boolean {
  const hasMain = (part: string): boolean => ['main.yml', 'main.yaml'].some((name) => isFile(join(folder, part, name)));
  return (
    ['tasks', 'meta', 'defaults'].some(hasMain) ||
    (basename(dirname(folder)) === 'roles' && isFolder(join(folder, 'tasks')))
  );
}

function roleAround(file: string): string | undefined {
  for (let folder = dirname(file); folder !== dirname(folder); folder = dirname(folder)) {
    if (basename(folder) === 'tasks' && isRole(dirname(folder))) return dirname(folder);
  }
  return undefined;
}
