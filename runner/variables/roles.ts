import type { Dict } from '../../modules/values/value.ts';
import type { RoleUse } from '../playbook/model.ts';

/** A role and those that led to it, the outermost first. */
export function roleChain(role: RoleUse | undefined): RoleUse[] {
  const chain: RoleUse[] = [];
  for (let user = role; user; user = user.parent) chain.push(user);
  return chain.reverse();
}

/** Its dependencies, and theirs, each before the role that needs it. */
export function dependenciesOf(role: RoleUse): RoleUse[] {
  return role.dependencies.flatMap((dependency) => [...dependenciesOf(dependency), dependency]);
}

export function roleDefaults(role: RoleUse, parents: readonly RoleUse[] = []): Dict[] {
  return [...dependenciesOf(role), ...parents, role].flatMap(({ defaults }) => defaults);
}

/** What the rest of the play sees of a public role. */
export function exportedVars(role: RoleUse): Dict[] {
  return [...dependenciesOf(role), role].flatMap(({ vars }) => vars);
}

/** What a role's own tasks see. */
export function roleVars(role: RoleUse, parents: readonly RoleUse[]): Dict[] {
  return [...parents.flatMap((parent) => [parent.entryVars, ...parent.vars]), ...exportedVars(role), role.entryVars];
}
