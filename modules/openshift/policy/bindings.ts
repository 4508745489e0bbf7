import type { Api } from '../../kubernetes/client/cluster.ts';
import { hasStatus, ignoreStatus } from '../../kubernetes/client/errors.ts';
import { type KubeObject, objectsAt, textAt } from '../../kubernetes/model/object.ts';
import type { Outcome } from '../../kubernetes/model/outcome.ts';
import { deleteExisting } from '../../kubernetes/objects/delete.ts';
import { predictDespite } from '../../kubernetes/objects/expected.ts';
import { MAX_CONFLICTS, patchTo, pauseAfterConflict } from '../../kubernetes/objects/update.ts';
import { InputError } from '../../values/errors.ts';
import type { JsonObject } from '../../values/json.ts';
import type { Oc } from '../client/oc.ts';

const RBAC_GROUP = 'rbac.authorization.k8s.io';
export const RBAC = `${RBAC_GROUP}/v1`;
const AUTOUPDATE = 'rbac.authorization.kubernetes.io/autoupdate';

export interface Grant {
  readonly kind: 'RoleBinding' | 'ClusterRoleBinding';
  readonly namespace: string | undefined;
  /** The RoleBindings of all namespaces count. */
  readonly everywhere?: boolean;
  readonly role: { readonly kind: 'Role' | 'ClusterRole'; readonly name: string };
  readonly subject: JsonObject;
  /** Without it, any binding of the role counts. */
  readonly bindingName?: string | undefined;
}

export function subjectOf(kind: 'User' | 'Group', name: string): JsonObject {
  const [, namespace, account] = (kind === 'User' && /^system:serviceaccount:([^:]+):([^:]+)$/.exec(name)) || [];
  return account ? { kind: 'ServiceAccount', name: account, namespace } : { apiGroup: RBAC_GROUP, kind, name };
}

/** Binds a subject to a role. As `oc adm policy` does, it adds a binding, unless it is told which one to use. */
export function grantRole(oc: Oc, grant: Grant): Promise<void> {
  return withBindings(oc, grant, async (api, bindings) => {
    if (bindings.some((binding) => gives(binding, grant))) return;
    const named = bindings.find(({ metadata }) => metadata.name === grant.bindingName);
    if (!named) oc.note(await createBinding(api, bindings, grant));
    else if (isOfRole(named, grant)) oc.note(await setSubjects(api, named, [...subjectsOf(named), grant.subject]));
    else {
      const other = `${textAt(named, 'roleRef.kind')} ${textAt(named, 'roleRef.name')}`;
      throw new InputError(`${api.describe(named.metadata)} is for the ${other}, not ${grant.role.name}`);
    }
  });
}

/** Takes a subject out of each binding of a role. A binding that has no other subject is deleted, unless it is pinned. */
export function revokeRole(oc: Oc, grant: Grant): Promise<void> {
  return withBindings(oc, grant, async (api, bindings) => {
    for (const binding of bindings.filter((candidate) => gives(candidate, grant))) {
      const others = subjectsOf(binding).filter((subject) => !isSubject(subject, binding, grant));
      const { resourceVersion, annotations } = binding.metadata;
      // At its next start, the API server makes a missing default binding again, with all its subjects.
      const stays = others.length > 0 || annotations?.[AUTOUPDATE] === 'false';
      const preconditions = { resourceVersion };
      oc.note(await (stays ? setSubjects(api, binding, others) : deleteExisting(api, binding, { preconditions })));
      if (annotations?.[AUTOUPDATE] !== 'true') continue;
      oc.context.warn(
        `${api.describe(binding.metadata)} gets its default subjects back when the API server restarts. ` +
          `To prevent that, first annotate it with ${AUTOUPDATE}=false.`,
      );
    }
  });
}

export function isGranted(oc: Oc, grant: Grant): Promise<boolean> {
  return withBindings(oc, grant, async (_api, bindings) => bindings.some((binding) => gives(binding, grant)));
}

/** Decides again from a fresh list if someone else changes the bindings in between. */
async function withBindings<Result>(
  oc: Oc,
  { kind, namespace, everywhere }: Grant,
  act: (api: Api, bindings: KubeObject[]) => Promise<Result>,
): Promise<Result> {
  const api = await oc.cluster.api(kind, RBAC);
  for (let attempt = 0; ; attempt++) {
    try {
      return await act(api, await api.list(everywhere ? {} : api.locate({ namespace })));
    } catch (error) {
      if (!hasStatus(error, 409) || attempt >= MAX_CONFLICTS) throw error;
    }
    await pauseAfterConflict(api, attempt);
  }
}

async function createBinding(api: Api, others: readonly KubeObject[], grant: Grant): Promise<Outcome> {
  const { kind, role, subject, bindingName } = grant;
  const taken = new Set(others.map(({ metadata }) => metadata.name));
  let name = bindingName || role.name;
  for (let number = 0; taken.has(name); number++) name = `${role.name}-${number}`;
  const metadata = { ...api.locate({ name, namespace: grant.namespace }) };
  const binding = { apiVersion: RBAC, kind, metadata, roleRef: { apiGroup: RBAC_GROUP, ...role }, subjects: [subject] };
  const roles = await api.cluster.api(role.kind, RBAC);
  await roles
    .get({ name: role.name, namespace: grant.namespace })
    .then((found) => found ?? api.cluster.context.warn(`The ${role.kind} ${role.name} does not exist yet.`))
    .catch(ignoreStatus(403));
  try {
    return { changed: true, before: undefined, after: await api.create(binding) };
  } catch (error) {
    return predictDespite(error, api.cluster, binding);
  }
}

async function setSubjects(api: Api, binding: KubeObject, subjects: JsonObject[]): Promise<Outcome> {
  return {
    changed: true,
    before: binding,
    after: await patchTo(api, binding, { ...binding, subjects: subjects.length > 0 ? subjects : undefined }),
  };
}

function gives(binding: KubeObject, grant: Grant): boolean {
  const counts = !grant.bindingName || binding.metadata.name === grant.bindingName;
  return counts && isOfRole(binding, grant) && subjectsOf(binding).some((one) => isSubject(one, binding, grant));
}

function isOfRole(binding: KubeObject, { role }: Grant): boolean {
  return textAt(binding, 'roleRef.kind') === role.kind && textAt(binding, 'roleRef.name') === role.name;
}

/** A service account may be listed as such, perhaps without its namespace, or by its user name. */
function isSubject(listed: JsonObject, binding: KubeObject, { subject }: Grant): boolean {
  const identity = ({ kind, name, namespace = binding.metadata.namespace }: JsonObject): string =>
    kind === 'ServiceAccount' ? `User system:serviceaccount:${namespace}:${name}` : `${kind} ${name}`;
  return identity(listed) === identity(subject);
}

function subjectsOf(binding: KubeObject): JsonObject[] {
  return objectsAt(binding, 'subjects');
}
