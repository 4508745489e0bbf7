import { describe, expect, test } from 'vitest';
import { api, freshNamespace, rawApi, uniqueName } from '../support/cluster.ts';
import { CHECK, caller } from './call.ts';

const RBAC = '/apis/rbac.authorization.k8s.io/v1';
const binding = (name, role, subjects, annotations) => ({
  metadata: { name, annotations },
  roleRef: { kind: 'ClusterRole', name: role },
  subjects,
});

describe("revoking a binding's last subject", () => {
  async function revoke(autoupdate) {
    const name = uniqueName();
    const annotations = { 'rbac.authorization.kubernetes.io/autoupdate': autoupdate };
    await api(
      'POST',
      `${RBAC}/clusterrolebindings`,
      binding(name, name, [{ kind: 'Group', name: 'all' }], annotations),
    );
    const call = caller({ state: 'absent', resource_kind: 'cluster-role', resource_name: name, group: 'all' });
    const results = [await call('oc_adm_policy_group'), await call('oc_adm_policy_group')];
    expect(results.map(({ changed }) => changed)).toEqual([true, false]);
    return { warnings: results[0].warnings, left: await rawApi('GET', `${RBAC}/clusterrolebindings/${name}`) };
  }

  test('keeps a pinned binding, which the server would otherwise restore', async () => {
    const { left } = await revoke('false');
    expect([left.status, left.body.subjects]).toEqual([200, undefined]);
  });

  test('warns that a default binding comes back', async () => {
    const { left, warnings } = await revoke('true');
    expect([left.status, warnings]).toEqual([404, [expect.stringContaining('autoupdate=false')]]);
  });
});

describe('an SCC', () => {
  async function stage(users) {
    const [name, namespace] = [uniqueName(), await freshNamespace()];
    const path = '/apis/security.openshift.io/v1/securitycontextconstraints';
    const user = `system:serviceaccount:${namespace}:app`;
    const type = { apiVersion: 'security.openshift.io/v1', kind: 'SecurityContextConstraints' };
    await api('POST', path, { ...type, metadata: { name }, users: users ? [user] : [] });
    return {
      namespace,
      role: `system:openshift:scc:${name}`,
      account: { kind: 'ServiceAccount', name: 'app', namespace },
      listed: async () => (await api('GET', `${path}/${name}`)).users,
      policy: (args) => caller({ resource_kind: 'scc', resource_name: name, user })('oc_adm_policy_user', args),
    };
  }

  test('is revoked wherever oc 3 or oc 4 granted it', async () => {
    const { namespace, role, account, listed, policy } = await stage(true);
    const other = { apiGroup: 'rbac.authorization.k8s.io', kind: 'User', name: 'ada' };
    const local = `${RBAC}/namespaces/${namespace}/rolebindings`;
    await api('POST', local, binding(role, role, [account]));
    await api('POST', `${RBAC}/clusterrolebindings`, binding(role, role, [account, other]));
    expect((await policy({ state: 'absent', ...CHECK })).msg).toMatch(
      /updated Sec.*updated ClusterRoleB.*deleted RoleB/,
    );
    await policy({ state: 'absent' });
    expect(await listed()).toEqual([]);
    expect((await api('GET', local)).items).toEqual([]);
    expect((await api('GET', `${RBAC}/clusterrolebindings/${role}`)).subjects).toEqual([other]);
    expect(await policy({ state: 'absent' })).toMatchObject({ changed: false });
  });

  test('that has a ClusterRole is granted by a binding, and is not edited', async () => {
    const { role, account, listed, policy } = await stage();
    await api('POST', `${RBAC}/clusterroles`, { metadata: { name: role } });
    expect([(await policy()).changed, (await policy()).changed]).toEqual([true, false]);
    expect((await api('GET', `${RBAC}/clusterrolebindings/${role}`)).subjects).toEqual([account]);
    expect(await listed()).toEqual([]);
  });

  test("that oc 4 granted in the account's namespace is not granted again", async () => {
    const { namespace, role, account, policy } = await stage();
    await api('POST', `${RBAC}/clusterroles`, { metadata: { name: role } });
    await api('POST', `${RBAC}/namespaces/${namespace}/rolebindings`, binding(role, role, [account]));
    expect(await policy()).toMatchObject({ changed: false });
  });
});
