import { readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, isAbsolute, join, resolve } from 'node:path';
import { didYouMean } from '../../../modules/sdk/suggest.ts';
import { InputError } from '../../../modules/values/errors.ts';
import { isFile, isFolder } from '../../playbook/paths.ts';
import type { Surroundings } from '../../settings/settings.ts';
import type { Fields } from './fields.ts';

/** What a reconcile runs. */
export interface Content {
  readonly type: 'playbook' | 'role';
  readonly path: string;
}

/** The playbook or else the role that a mapping names, which must exist. */
export function readContent(fields: Fields, where: Surroundings): Content | undefined {
  const [playbook, role] = [fields.text('playbook'), fields.text('role')];
  if (playbook) {
    const path = resolve(where.cwd, playbook);
    if (!isFile(path)) throw new InputError(`the playbook ${path} was not found`, fields.place('playbook'));
    return { type: 'playbook', path };
  }
  if (!role) return undefined;
  const candidates = rolePaths(role, where).map((path) => resolve(where.cwd, path));
  const path = candidates.find(isFolder);
  if (path !== undefined) return { type: 'role', path };
  const folders = [...new Set(candidates.map(dirname))];
  const known = folders.filter(isFolder).flatMap((folder) => readdirSync(folder));
  const message = `the role '${role}' was not found in ${folders.join(':')}.${didYouMean(role, known)}`;
  throw new InputError(message, fields.place('role'));
}

function rolePaths(role: string, { env }: Surroundings): string[] {
  if (isAbsolute(role)) return [role];
  const list = (text = ''): string[] => text.split(':').filter(Boolean);
  const usual = `/usr/share/ansible/collections:${env.HOME ?? homedir()}/.ansible/collections`;
  const [, namespace = '', collection = '', name] = /^([^.]+)\.([^.]+)\.([^.]+)$/.exec(role) ?? [];
  const inCollections = list(env.ANSIBLE_COLLECTIONS_PATH || usual).flatMap((root) =>
    name ? join(root, 'ansible_collections', namespace, collection, 'roles', name) : [],
  );
  const onPath = list(env.ANSIBLE_ROLES_PATH).flatMap((root) => [join(root, role), join(root, 'roles', role)]);
  return [...inCollections, ...onPath, join('roles', role)];
}
