import { readdirSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { didYouMean } from '../../modules/sdk/suggest.ts';
import { InputError } from '../../modules/values/errors.ts';
import type { Place } from '../../modules/values/place.ts';
import { splitFullName } from './collections.ts';
import type { LoadContext } from './context.ts';
import type { RoleUse, Scope } from './model.ts';
import { isFolder } from './paths.ts';

export type FoundRole = Pick<RoleUse, 'name' | 'fullName' | 'collection' | 'path'>;

/** Finds a role in collections, then in roles/, the roles path, beside the role that asks, and beside the playbook. */
export function findRole(name: string, scope: Scope, place: Place | undefined, context: LoadContext): FoundRole {
  const full = splitFullName(name);
  for (const candidate of full ? [full] : scope.collections.map((collection) => ({ collection, name }))) {
    const folder = context.collections.find(candidate.collection);
    const path = folder && join(folder, 'roles', ...candidate.name.split('.'));
    if (path && isFolder(path)) return { ...candidate, fullName: `${candidate.collection}.${candidate.name}`, path };
  }
  const { folder } = context.play;
  const roots = [
    join(folder, 'roles'),
    ...context.settings.rolesPath,
    ...(scope.role ? [dirname(scope.role.path)] : []),
    folder,
  ];
  const path = [...roots, context.cwd].map((root) => resolve(root, name)).find(isFolder);
  if (path === undefined || name === '') {
    const known = roots.filter(isFolder).flatMap((root) => readdirSync(root));
    const hint = didYouMean(name, known);
    const missing = { kind: 'role', name, isNearMiss: hint !== '' } as const;
    throw new InputError(`the role '${name}' was not found in ${roots.join(':')}.${hint}`, place, missing);
  }
  const shown = roots.some((root) => resolve(root, name) === path) ? name : basename(path);
  return { name: shown, fullName: shown, collection: undefined, path };
}
