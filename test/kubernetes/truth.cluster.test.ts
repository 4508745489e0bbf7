import { describe, expect, test } from 'vitest';
import { api, eventually, freshNamespace, uniqueName } from '../support/cluster.ts';
import { configMap, deployment, MODES, playbook } from './tasks.ts';

const secret = (fields) => ({ apiVersion: 'v1', kind: 'Secret', metadata: { name: 'a' }, ...fields });

describe.each(Object.entries(MODES))('%s', (mode, options) => {
  test("text is no quantity, whatever its key's name", async () => {
    const task = playbook({ namespace: await freshNamespace(), ...options });
    const key = 'app.resources.limits.memory';
    await task('k8s', { definition: configMap('a', { [key]: '1Gi' }) });
    const second = await task('k8s', { definition: configMap('a', { [key]: '1024Mi' }) });
    expect(second).toMatchObject({ changed: true, result: { data: { [key]: '1024Mi' } } });
  });

  test('data: null beside stringData drops the other keys', async () => {
    const task = playbook({ namespace: await freshNamespace() });
    await task('k8s', { definition: secret({ stringData: { a: '1', b: '2' } }), ...(mode !== 'apply' && options) });
    const args = { definition: secret({ data: null, stringData: { a: '1' } }), ...options };
    const { changed, result } = await task('k8s', args);
    expect([changed, result.data]).toEqual([true, { a: btoa('1') }]);
    expect(await task('k8s', args)).toMatchObject({ changed: false });
  });

  test('an aggregated ClusterRole keeps the rules that its controller wrote', async () => {
    const task = playbook(options);
    const name = uniqueName();
    const role = (metadata, rest) => ({
      apiVersion: 'rbac.authorization.k8s.io/v1',
      kind: 'ClusterRole',
      metadata,
      ...rest,
    });
    const rules = [{ apiGroups: [''], resources: ['pods'], verbs: ['get'] }];
    const aggregationRule = { clusterRoleSelectors: [{ matchLabels: { [name]: 'yes' } }] };
    const whole = (labels) => ({ definition: role({ name, labels }, { aggregationRule, rules: [] }) });
    await task('k8s', { definition: role({ name: `${name}-part`, labels: { [name]: 'yes' } }, { rules }) });
    await task('k8s', whole({ n: '1' }));
    const path = `/apis/rbac.authorization.k8s.io/v1/clusterroles/${name}`;
    await eventually(async () => expect((await api('GET', path)).rules).toEqual(rules));
    expect(await task('k8s', whole({ n: '1' }))).toMatchObject({ changed: false });
    expect(await task('k8s', whole({ n: '2' }))).toMatchObject({ changed: true, result: { rules } });
  });
});

describe.each([
  ['made without apply', (task, before) => task('k8s', { definition: before })],
  [
    'edited since the last apply',
    async (task, before, after) => {
      await task('k8s', { definition: after, apply: true });
      const patch = [{ op: 'replace', path: '/spec', value: before.spec }];
      await task('k8s_json_patch', { api_version: 'apps/v1', kind: 'Deployment', name: 'a', patch });
    },
  ],
])('apply on an object %s', (_history, prepare) => {
  const withVolume = (source) => {
    const object = deployment('a');
    object.spec.template.spec.volumes = [{ name: 'v', ...source }];
    return object;
  };
  const withEnv = (entry) => deployment('a', { env: [{ name: 'A', ...entry }] });
  const key = { name: 'n', key: 'k' };
  test.each([
    ["a volume's source", withVolume({ emptyDir: {} }), withVolume({ secret: { secretName: 's' } })],
    ["an entry's value", withEnv({ value: '1' }), withEnv({ valueFrom: { secretKeyRef: key } })],
    [
      "an entry's source",
      withEnv({ valueFrom: { configMapKeyRef: key } }),
      withEnv({ valueFrom: { secretKeyRef: key } }),
    ],
    [
      "a probe's handler",
      deployment('a', { livenessProbe: { tcpSocket: { port: 80 } } }),
      deployment('a', { livenessProbe: { exec: { command: ['true'] } } }),
    ],
    ['the strategy', deployment('a'), deployment('a', {}, { strategy: { type: 'Recreate' } })],
  ])('replaces %s', async (_what, before, after) => {
    const task = playbook({ namespace: await freshNamespace() });
    await prepare(task, before, after);
    expect(await task('k8s', { definition: after, apply: true })).toMatchObject({ changed: true, result: after });
    expect(await task('k8s', { definition: after, apply: true })).toMatchObject({ changed: false });
  });
});

test.each([
  ['route.openshift.io/v1', 'Route', (key) => ({ spec: { tls: { key } } })],
  ['template.openshift.io/v1', 'Template', (key) => ({ objects: [secret({ stringData: { key } })] })],
])('a diff of a %s %s shows that its secret changed, and not the secret', async (api_version, kind, body) => {
  const task = playbook({ namespace: await freshNamespace(), api_version, kind, name: 'a', apply: true });
  for (const key of ['canary-1', 'canary-2']) {
    const diff = JSON.stringify((await task('k8s', { definition: body(key) }, { diffMode: true })).diff);
    expect(diff).toContain(key === 'canary-1' ? '********' : '******** (after)');
    expect(diff).not.toContain('canary');
  }
});
