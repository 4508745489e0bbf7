import { existsSync, readFileSync } from 'node:fs';
import { describe, expect, onTestFinished, test } from 'vitest';
import { unavailable } from '../support/ansible.ts';
import { api, cluster, freshNamespace, rawApi, uniqueName } from '../support/cluster.ts';
import { scratch, standalone } from '../support/playshift.ts';
import { caller } from './call.ts';

const containers = [{ name: 'web', image: 'web:1' }];
const labels = { app: 'web' };
const template = { metadata: { labels }, spec: { containers } };

describe('tasks that run at once', () => {
  test.each([
    ['dc', '/apis/apps.openshift.io/v1', 'DeploymentConfig', labels],
    ['deployment', '/apis/apps/v1', 'Deployment', { matchLabels: labels }],
  ])('lose no edit of one %s', async (kind, group, Kind, selector) => {
    const namespace = await freshNamespace();
    const path = `${group}/namespaces/${namespace}/${Kind.toLowerCase()}s`;
    const spec = { replicas: 0, selector, template };
    await api('POST', path, { apiVersion: group.slice(6), kind: Kind, metadata: { name: 'web' }, spec });
    const call = caller({ namespace, kind, name: 'web' });
    const results = await Promise.all([
      call('oc_env', { env_vars: { A: '1' } }),
      call('oc_env', { env_vars: { B: '2' } }),
      call('oc_volume', { vol_name: 'v', mount_type: 'emptydir', mount_path: '/v' }),
      call('oc_edit', { content: { 'spec.template.spec.containers[0].image': 'web:2' } }),
      call('oc_edit', { content: { 'spec.minReadySeconds': 5 } }),
      call('oc_scale', { replicas: 1 }),
      call('oc_label', { state: 'add', labels: [{ key: 'a', value: '1' }] }),
      call('oc_obj', { content: { data: { metadata: { labels: { b: '2' } } } } }),
    ]);
    expect(results.map(({ changed, msg }) => msg ?? changed)).toEqual(results.map(() => true));
    const env = expect.arrayContaining([
      { name: 'A', value: '1' },
      { name: 'B', value: '2' },
    ]);
    expect(await api('GET', `${path}/web`)).toMatchObject({
      metadata: { labels: { a: '1', b: '2' } },
      spec: {
        replicas: 1,
        minReadySeconds: 5,
        template: { spec: { volumes: [{ name: 'v' }], containers: [{ image: 'web:2', env }] } },
      },
    });
  });

  test.each([undefined, 'team'])('all get their role, with the binding name %s', async (rolebinding_name) => {
    const namespace = await freshNamespace();
    const call = caller({ namespace, resource_kind: 'role', resource_name: 'view', rolebinding_name });
    const users = ['a', 'b', 'c', 'd'];
    await Promise.all(users.map((user) => call('oc_adm_policy_user', { user })));
    const { items } = await api('GET', `/apis/rbac.authorization.k8s.io/v1/namespaces/${namespace}/rolebindings`);
    expect(items.flatMap(({ subjects }) => subjects.map(({ name }) => name)).sort()).toEqual(users);
  });
});

describe('the kubeconfig', () => {
  const outside = (more) => ({ env: { PATH: process.env.PATH, HOME: scratch(), ...more }, extendEnv: false });

  // On an OpenShift 3 master the default file exists, and it leads to a real cluster.
  test('falls back to the usual one, with a warning', async ({ skip }) => {
    if (existsSync('/etc/origin')) unavailable(skip, 'this machine is an OpenShift 3 master');
    const { kubeconfig, server } = cluster();
    const context = JSON.parse(readFileSync(kubeconfig, 'utf8'))['current-context'];
    const result = await standalone('oc_version', {}, outside({ KUBECONFIG: kubeconfig }));
    expect(result.module_results.returncode).toBe(0);
    expect(result.warnings).toEqual([expect.stringMatching(`context '${context}'.* ${server}`)]);
  });

  test("is the sandbox's, without a warning", async () => {
    const env = { PLAYSHIFT_SANDBOX_KUBECONFIG: cluster().kubeconfig, KUBECONFIG: 'missing' };
    const { module_results, warnings } = await standalone('oc_version', {}, outside(env));
    expect([module_results.returncode, warnings]).toEqual([0, undefined]);
  });

  test('has no fallback when it is given', async () => {
    const { failed, msg } = await standalone('oc_version', { kubeconfig: 'missing' });
    expect([failed, msg.stderr]).toEqual([true, expect.stringContaining("kubeconfig 'missing'")]);
  });
});

test('secrets stay out of diffs, errors and commands', async () => {
  const call = caller({ namespace: await freshNamespace(), _ansible_diff: true });
  const secret = (data) => ({ name: 's', contents: [{ path: 'word', data }] });
  const route = (key_content) => ({ name: 'r', service_name: 'web', tls_termination: 'edge', key_content });
  const objects = [{ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'c' }, data: { a: `\${PASSWORD}` } }];
  const results = [
    await call('oc_secret', secret('hunter2-a')),
    await call('oc_secret', secret('hunter2-b')),
    await call('oc_secret', { ...secret('hunter2-c'), type: 'kubernetes.io/tls' }),
    await call('oc_edit', { kind: 'secret', name: 's', content: { 'data.other': 'hunter2 is not base64' } }),
    await call('oc_obj', { kind: 'secret', name: 's', content: { data: { stringData: { word: 'hunter2-d' } } } }),
    await call('oc_secret', { name: 's', state: 'absent' }),
    await call('oc_route', route('hunter2-e')),
    await call('oc_route', route('hunter2-f')),
    await call('oc_process', {
      content: { kind: 'Template', parameters: [{ name: 'PASSWORD' }], objects },
      params: { PASSWORD: 'hunter2-g' },
    }),
  ];
  expect(results.map(({ failed, diff }) => (failed ? 'error' : diff && 'diff')).join(' ')).toBe(
    'diff diff error error diff diff diff diff diff',
  );
  expect(results[1].diff.after.data).toHaveProperty('word');
  const shown = JSON.stringify(results.map(({ diff, msg, module_results }) => [diff, msg, module_results?.cmd]));
  expect(shown).not.toMatch(new RegExp(`hunter2|${btoa('hunter')}`));
});

test('a failure part of the way through reports what was changed', async () => {
  const cwd = scratch({ 'a.yml': 'metadata: {name: good}\n---\nmetadata: {name: Bad_Name}\n' });
  const call = caller({ namespace: await freshNamespace() }, { cwd });
  const result = await call('oc_obj', { kind: 'cm', name: 'good', files: ['a.yml'] });
  expect(result).toMatchObject({ failed: true, changed: true, msg: { stderr: expect.stringContaining('Bad_Name') } });
});

test('oc_configmap keeps a binary file as it is', async () => {
  const call = caller({ namespace: await freshNamespace() }, { cwd: scratch({ logo: Buffer.from([255, 0]) }) });
  const { module_results } = await call('oc_configmap', { name: 'a', from_file: { logo: 'logo' } });
  expect(module_results.results[0].binaryData).toEqual({ logo: '/wA=' });
});

test('oc_adm_manage_node lists and evacuates the pods of a node', async () => {
  const [namespace, node] = [await freshNamespace(), uniqueName()];
  const { metadata } = await api('POST', '/api/v1/nodes', { metadata: { name: node } });
  onTestFinished(() => rawApi('DELETE', `/api/v1/nodes/${node}`));
  const pods = `/api/v1/namespaces/${namespace}/pods`;
  const ownerReferences = [{ apiVersion: 'v1', kind: 'Node', name: node, uid: metadata.uid, controller: true }];
  for (const pod of [
    { name: 'bare' },
    { name: 'owned', labels, ownerReferences },
    { name: 'static', annotations: { 'kubernetes.io/config.mirror': 'hash' } },
  ]) {
    await api('POST', pods, { metadata: pod, spec: { nodeName: node, containers } });
  }
  const manage = (args) => caller({ node })('oc_adm_manage_node', args);
  const evacuate = (args) => manage({ schedulable: false, evacuate: true, grace_period: 0, ...args });
  const names = (list) => list.map((pod) => pod.metadata.name);
  const left = async () => names((await api('GET', pods)).items);

  expect(names((await manage({ list_pods: true })).module_results.nodes[node])).toEqual(['bare', 'owned', 'static']);
  expect(await evacuate({ force: true, _ansible_check_mode: true })).toMatchObject({ changed: true });
  expect(names((await evacuate({ dry_run: true })).module_results.nodes[node])).toEqual(['bare', 'owned']);
  expect((await evacuate()).msg.stderr).toContain(`(use option force set to yes): ${namespace}/bare.`);
  expect(await left()).toEqual(['bare', 'owned', 'static']);
  expect(await evacuate({ pod_selector: 'app=web' })).toMatchObject({ changed: true });
  expect(await left()).toEqual(['bare', 'static']);
  expect(await evacuate({ force: true })).toMatchObject({ changed: true });
  expect(await evacuate({ force: true })).toMatchObject({ changed: false });
  expect(await left()).toEqual(['static']);
});
