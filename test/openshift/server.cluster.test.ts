import { describe, expect, test } from 'vitest';
import { api, freshNamespace } from '../support/cluster.ts';
import { GADGET, IMAGE, startOpenShift } from '../support/openshift.ts';
import { playshift, scratch } from '../support/playshift.ts';
import { CHECK, caller } from './call.ts';

async function stage(options) {
  const server = await startOpenShift(options);
  return { server, call: caller({ kubeconfig: server.kubeconfig }) };
}

const release = (version, state) => ({ version, state });

test.each([
  [{ release: '3.11' }, '3.11.43'],
  [{ release: '3.11', user: 'ada' }, '3.11.43'],
  [{ release: '4.20' }, '4.20.2'],
  [
    { history: [release('4.21.0', 'Partial'), release('4.20.9', 'Completed'), release('4.19.1', 'Completed')] },
    '4.20.9',
  ],
  [{ history: [release('4.21.0', 'Partial')] }, '4.21.0'],
])('oc_version of %j is %s', async (options, numeric) => {
  const { module_results, warnings } = await (await stage(options)).call('oc_version');
  const short = numeric.replace(/\.\d+$/, '');
  expect(module_results).toMatchObject({ openshift_numeric: numeric, openshift_short: short, oc_short: short });
  expect(module_results.kubernetes).toContain(`v${module_results.kubernetes_numeric}`);
  expect(warnings).toBeUndefined();
});

test.each([
  ['oc_route', { name: 'web', service_name: 'web' }, /lacks the kind Route/],
  ['oc_image', { image_name: 'web' }, /"imagestream".*lacks this kind/],
  ['oc_process', { template_name: 'web' }, /"template".*lacks this kind/],
  ['oc_adm_policy_user', { resource_kind: 'scc', resource_name: 'anyuid', user: 'ada' }, /"scc".*lacks this kind/],
])('%s says so when the cluster lacks its kind', async (module, args, message) => {
  const { call } = await stage({
    lacks: [IMAGE, ...['route', 'template', 'security'].map((one) => `${one}.openshift.io/v1`)],
  });
  const result = await call(module, { namespace: 'default', ...args });
  expect(result).toMatchObject({ failed: true, msg: { stderr: expect.stringMatching(message) } });
});

describe('check mode', () => {
  test.each([undefined, 'ada'])('sends an unknown aggregated API no write, for the user %s', async (user) => {
    const { server, call } = await stage({ user });
    const gadget = (name, size) => ({ apiVersion: GADGET, kind: 'Gadget', metadata: { name }, size });
    server.gadgets.set('old', gadget('old', 1));
    for (const [args, changed] of [
      [{ definition: gadget('new', 1) }, true],
      [{ definition: gadget('old', 1) }, false],
      [{ definition: gadget('old', 2) }, true],
      [{ definition: gadget('old', 2), force: true }, true],
      [{ definition: gadget('old'), state: 'absent' }, true],
    ]) {
      const result = await call('k8s', { ...args, ...CHECK });
      expect([result.changed, result.msg]).toEqual([changed, undefined]);
    }
    expect(server.writes).toEqual([]);
  });

  test.each([undefined, 'ada'])("has the server try a CRD's kind, for the user %s", async (user) => {
    const { server, call } = await stage({ user });
    const definition = { apiVersion: 'operators.coreos.com/v1', kind: 'OperatorGroup', metadata: { name: 'a' } };
    await call('k8s', { definition, namespace: 'default', ...CHECK });
    expect(server.writes).toEqual(['POST operatorgroups (dry run)']);
  });

  test("on 3.11 does not take the server's defaults in a DeploymentConfig for a change", async () => {
    const { server, call } = await stage({ release: '3.11' });
    const namespace = await freshNamespace();
    const config = (container) => ({
      apiVersion: 'apps.openshift.io/v1',
      kind: 'DeploymentConfig',
      metadata: { name: 'web', namespace },
      spec: { template: { spec: { containers: [{ name: 'web', image: 'web:1', ...container }] } } },
    });
    const stored = config({ imagePullPolicy: 'IfNotPresent' });
    await api('POST', `/apis/apps.openshift.io/v1/namespaces/${namespace}/deploymentconfigs`, stored);
    expect(await call('k8s', { definition: config(), ...CHECK })).toMatchObject({ changed: false });
    expect(await call('k8s', { definition: config({ image: 'web:2' }), ...CHECK })).toMatchObject({ changed: true });
    expect(server.writes).toEqual([]);
  });
});

test('on 3.11, which cannot try a definition out, force deletes an object only for a field that cannot change', async () => {
  const { call } = await stage({ release: '3.11' });
  const namespace = await freshNamespace();
  const secret = (type, path) => ({ namespace, name: 's', type, force: true, contents: [{ path, data: 'x' }] });
  await call('oc_secret', secret('Opaque', 'good'));
  expect(await call('oc_secret', secret('example.test/other', 'no good'))).toMatchObject({
    failed: true,
    changed: false,
  });
  expect((await api('GET', `/api/v1/namespaces/${namespace}/secrets/s`)).type).toBe('Opaque');
  expect(await call('oc_secret', secret('example.test/other', 'good'))).toMatchObject({ changed: true });
  expect((await api('GET', `/api/v1/namespaces/${namespace}/secrets/s`)).type).toBe('example.test/other');
});

test("oc_secret's decoded values are registered, and never printed", async () => {
  const namespace = await freshNamespace();
  const tasks = [
    { oc_secret: { namespace, name: 's', contents: [{ path: 'a', data: "{{ 'CAN' ~ 'ARY' }}" }] } },
    { oc_secret: { namespace, name: 's', state: 'list', decode: true }, register: 'read' },
    { assert: { that: "read.module_results.decoded.a | lower == 'canary'" } },
  ];
  const cwd = scratch({ 'play.yml': JSON.stringify(tasks) });
  for (const flags of [['-v'], ['--output', 'jsonl']]) {
    const { exitCode, all } = await playshift(['run', 'play.yml', ...flags], { cwd });
    expect([exitCode, all]).toEqual([0, expect.stringContaining('decoded')]);
    expect(all).not.toMatch(/CANARY|Q0FOQVJZ/);
  }
});

test('bytes that are not text reach a Secret and a ConfigMap unchanged', async () => {
  const namespace = await freshNamespace();
  const bytes = "{{ '/wDpgA==' | b64decode }}";
  const tasks = [
    { oc_secret: { namespace, name: 'raw', contents: [{ path: 'a', data: bytes }] } },
    { oc_configmap: { namespace, name: 'raw', from_literal: { a: bytes } } },
  ];
  await playshift(['run', 'play.yml'], { cwd: scratch({ 'play.yml': JSON.stringify(tasks) }) });
  expect((await api('GET', `/api/v1/namespaces/${namespace}/secrets/raw`)).data).toEqual({ a: '/wDpgA==' });
  expect((await api('GET', `/api/v1/namespaces/${namespace}/configmaps/raw`)).binaryData).toEqual({ a: '/wDpgA==' });
});
