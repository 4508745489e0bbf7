import { ignoreStatus } from '../../kubernetes/client/errors.ts';
import { type KubeObject, textsAt } from '../../kubernetes/model/object.ts';
import { Objects } from '../client/objects.ts';
import type { Oc } from '../client/oc.ts';
import { type Grant, grantRole, isGranted, RBAC, revokeRole, subjectOf } from './bindings.ts';

/** The use of one SecurityContextConstraints by one user or group. */
export interface Use {
  readonly constraints: string;
  readonly kind: 'User' | 'Group';
  readonly name: string;
}

/** OpenShift 4 has a ClusterRole for each SCC that it ships, and does not expect those to be edited. 3.11 has none. */
export async function allowUse(oc: Oc, use: Use): Promise<void> {
  const live = await constraintsOf(oc).one(use.constraints);
  if (textsAt(live, listOf(use)).includes(use.name)) return;
  const grant = grantOf(use);
  const roles = await oc.cluster.api('ClusterRole', RBAC);
  if (!(await roles.get({ name: grant.role.name }).catch(ignoreStatus(403)))) return setListed(oc, live, use, true);
  // An account's pods are all in its own namespace, so a binding there is as good.
  const { namespace } = grant.subject;
  if (typeof namespace === 'string' && (await isGranted(oc, { ...grant, kind: 'RoleBinding', namespace }))) return;
  if (!(await isGranted(oc, grant))) await grantRole(oc, { ...grant, bindingName: grant.role.name });
}

/** Takes back a grant of either release's oc: the SCC's own list, and bindings to its ClusterRole in any namespace. */
export async function forbidUse(oc: Oc, use: Use): Promise<void> {
  await setListed(oc, await constraintsOf(oc).one(use.constraints), use, false);
  await revokeRole(oc, grantOf(use));
  await revokeRole(oc, { ...grantOf(use), kind: 'RoleBinding', everywhere: true });
}

function constraintsOf(oc: Oc): Objects {
  return new Objects(oc, 'scc', 'security.openshift.io/v1');
}

function listOf({ kind }: Use): string {
  return `${kind.toLowerCase()}s`;
}

function grantOf({ constraints, kind, name }: Use): Grant {
  const role = { kind: 'ClusterRole', name: `system:openshift:scc:${constraints}` } as const;
  return { kind: 'ClusterRoleBinding', namespace: undefined, role, subject: subjectOf(kind, name) };
}

async function setListed(oc: Oc, live: KubeObject, use: Use, listed: boolean): Promise<void> {
  await constraintsOf(oc).edit(live, (draft) => {
    const names = textsAt(draft, listOf(use));
    if (names.includes(use.name) === listed) return;
    draft[listOf(use)] = listed ? [...names, use.name] : names.filter((other) => other !== use.name);
  });
}
