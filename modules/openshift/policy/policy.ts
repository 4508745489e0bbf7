import type { Arguments } from '#generated/specs/oc_adm_policy_user.js';
import { InputError } from '../../values/errors.ts';
import type { Oc } from '../client/oc.ts';
import { attempt, done, type Reply } from '../client/reply.ts';
import { grantRole, revokeRole, subjectOf } from './bindings.ts';
import { allowUse, forbidUse } from './constraints.ts';

type Policy = Omit<Arguments, 'user'>;

/** Grants or revokes, for a user or a group. Gives nothing if all was as wanted. */
export async function applyPolicy(
  oc: Oc,
  policy: Policy,
  kind: 'User' | 'Group',
  name: string,
): Promise<Reply | undefined> {
  const { state, resource_kind, resource_name, role_namespace } = policy;
  const noun = kind.toLowerCase();
  if (!name) throw new InputError(`${noun} is empty`);
  const action = state === 'present' ? `add-${resource_kind}-to-${noun}` : `remove-${resource_kind}-from-${noun}`;
  const cmd = oc.command('adm policy', action, resource_name, name);
  await attempt(cmd, async () => {
    if (resource_kind === 'scc')
      return (state === 'present' ? allowUse : forbidUse)(oc, { constraints: resource_name, kind, name });
    const local = resource_kind === 'role' && Boolean(role_namespace);
    if (local && role_namespace !== (oc.namespace ?? oc.cluster.namespace)) {
      throw new InputError(`role_namespace must equal namespace: a Role of ${role_namespace} can be bound only there`);
    }
    return (state === 'present' ? grantRole : revokeRole)(oc, {
      kind: resource_kind === 'role' ? 'RoleBinding' : 'ClusterRoleBinding',
      namespace: oc.namespace,
      role: { kind: local ? 'Role' : 'ClusterRole', name: resource_name },
      subject: subjectOf(kind, name),
      bindingName: policy.rolebinding_name,
    });
  });
  return oc.changed ? done(cmd) : undefined;
}
