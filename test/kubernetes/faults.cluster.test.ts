import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import { api, cluster, freshNamespace } from '../support/cluster.ts';
import { playshift, scratch } from '../support/playshift.ts';
import { startFront } from './front.ts';
import { configMap, deployment, MODES, proxiedPlaybook, service } from './tasks.ts';

const LOST = { reset: 'after' };

async function setUp(env) {
  const namespace = await freshNamespace();
  return { ...(await proxiedPlaybook({ namespace }, env)), maps: `/api/v1/namespaces/${namespace}/configmaps` };
}

describe('when the answer to a write is lost', () => {
  test('generate_name makes one object', async () => {
    const { task, fault, maps } = await setUp();
    fault(/^POST/, LOST);
    const result = await task('k8s', {
      kind: 'ConfigMap',
      generate_name: 'once-',
      definition: { metadata: { labels: { a: 'b' } } },
    });
    expect(result).toMatchObject({ changed: true, method: 'create' });
    expect((await api('GET', `${maps}?labelSelector=a`)).items).toMatchObject([
      { metadata: { name: result.result.metadata.name } },
    ]);
  });

  test.each(Object.keys(MODES))('%s still reports the change', async (mode) => {
    const { task, fault } = await setUp();
    await task('k8s', { definition: configMap('a'), ...MODES[mode] });
    const lost = fault(/^(PATCH|PUT)/, LOST);
    const result = await task(
      'k8s',
      { definition: configMap('a', { colour: 'red' }), ...MODES[mode] },
      { diffMode: true },
    );
    expect(result).toMatchObject({ changed: true, diff: { before: { data: { colour: 'teal' } } } });
    expect(lost.left).toBe(0);
  });

  test('a delete still reports the change, and spares a successor', async () => {
    const { task, fault, maps } = await setUp();
    await task('k8s', { definition: configMap('a') });
    fault(/^DELETE/, { ...LOST, after: () => api('POST', maps, configMap('a', { by: 'another' })) });
    expect(await task('k8s', { definition: configMap('a'), state: 'absent' })).toMatchObject({ changed: true });
    expect((await api('GET', `${maps}/a`)).data).toEqual({ by: 'another' });
  });

  test.each([
    [{ op: 'add', path: '/metadata/finalizers/-', value: 'a.b/z' }, ['a.b/x', 'a.b/y', 'a.b/z']],
    [{ op: 'remove', path: '/metadata/finalizers/0' }, ['a.b/y']],
    [{ op: 'remove', path: '/metadata/finalizers/1' }, ['a.b/x']],
  ])('the JSON patch %o is applied once', async (operation, finalizers) => {
    const { task, fault } = await setUp();
    await task('k8s', { definition: configMap('a', {}, { finalizers: ['a.b/x', 'a.b/y'] }) });
    fault(/^PATCH/, LOST);
    const result = await task('k8s_json_patch', { kind: 'cm', name: 'a', patch: [operation] });
    expect(result).toMatchObject({ changed: true, result: { metadata: { finalizers } } });
  });

  test('k8s_scale does not take its own write for a failed precondition', async () => {
    const { task, fault } = await setUp();
    await task('k8s', { definition: deployment('a'), wait: true });
    fault(/^PATCH/, LOST);
    const result = await task('k8s_scale', {
      kind: 'Deployment',
      name: 'a',
      replicas: 0,
      current_replicas: 1,
      wait: false,
    });
    expect(result).toMatchObject({ changed: true, result: { spec: { replicas: 0 } } });
  });
});

describe('when someone else writes between the read and the write', () => {
  test.each(['patch', 'apply', 'server-side apply'])('%s keeps both edits', async (mode) => {
    const { task, fault, maps } = await setUp();
    await task('k8s', { definition: configMap('a'), ...MODES[mode] });
    fault(/^GET .*\/a\?/, { after: () => api('PATCH', `${maps}/a`, { data: { theirs: '1' } }) });
    const { result } = await task('k8s', { definition: configMap('a', { colour: 'red' }), ...MODES[mode] });
    expect(result.data).toEqual({ colour: 'red', theirs: '1' });
  });

  test('their change is not reported as ours', async () => {
    const { task, fault, maps } = await setUp();
    await task('k8s', { definition: configMap('a') });
    fault(/^GET .*\/a\?/, { after: () => api('PATCH', `${maps}/a`, { data: { colour: 'red' } }) });
    expect(await task('k8s', { definition: configMap('a', { colour: 'red' }) })).toMatchObject({ changed: false });
  });

  test('a create becomes an update', async () => {
    const { task, fault, maps } = await setUp();
    fault(/^GET .*\/a\?/, { after: () => api('POST', maps, configMap('a', { theirs: '1' })) });
    const result = await task('k8s', { definition: configMap('a') });
    expect(result).toMatchObject({ method: 'update', result: { data: { colour: 'teal', theirs: '1' } } });
  });
});

test('a stalled request is sent again', async () => {
  const { task, fault } = await setUp({ PLAYSHIFT_REQUEST_TIMEOUT: '1' });
  const stall = fault(/^POST/, { stall: true });
  expect(await task('k8s', { definition: configMap('a') })).toMatchObject({ changed: true });
  expect(stall.left).toBe(0);
});

test('a list starts again when its page token has expired', async () => {
  const { task, fault } = await setUp();
  fault(/configmaps\?limit/, { body: { items: [configMap('stale')], metadata: { continue: 'old' } } });
  fault(/continue=old/, { status: 410 });
  const { resources } = await task('k8s_info', { kind: 'ConfigMap' });
  expect(resources.map(({ metadata }) => metadata.name)).toEqual(['kube-root-ca.crt']);
});

test.each([
  ['expired', { body: { type: 'ERROR', object: { kind: 'Status', code: 410 } } }],
  ['reset', { reset: 'after' }],
  ['stalled', { stall: true }],
  ['forbidden', { status: 403 }],
])('a wait outlasts a watch that is %s', async (_case, action) => {
  const { task, fault, maps } = await setUp();
  fault(/watch/, () => api('POST', maps, configMap('late')).then(() => action));
  const { resources } = await task('k8s_info', { kind: 'ConfigMap', name: 'late', wait: true, wait_sleep: 1 });
  expect(resources).toMatchObject([{ data: { colour: 'teal' } }]);
});

test.each([
  ['k8s_info', {}],
  ['k8s_info', { name: 'a' }],
  ['k8s', { name: 'a', state: 'absent' }],
])('%s %o fails when a gateway answers 404 to everything', async (module, args) => {
  const { task, fault } = await setUp();
  await task('k8s_info', { kind: 'Deployment' });
  fault(/./, { status: 404 }, Infinity);
  expect(await task(module, { kind: 'Deployment', ...args })).toMatchObject({ failed: true });
});

test('100 tasks with a fault in one request of five end as a clean run does', async () => {
  const modes = Object.values(MODES);
  const round = (n) => [
    { k8s: { definition: configMap(`map-${n % 4}`, { [`k${n}`]: 'v' }), ...modes[n % modes.length] } },
    { k8s: { kind: 'Secret', generate_name: 'made-', definition: { stringData: { n: String(n) } } } },
    { k8s: { apply: true, definition: service(`svc-${n % 3}`, [{ port: 80 + n }]) } },
    {
      k8s: {
        definition: deployment(`web-${n % 2}`, { args: ['start'], image: `nginx:${n}` }, { replicas: 0, paused: true }),
      },
    },
    {
      k8s_json_patch: {
        kind: 'Deployment',
        name: `web-${n % 2}`,
        patch: [{ op: 'add', path: '/spec/template/spec/containers/0/args/-', value: 'x' }],
      },
    },
    { k8s_scale: { kind: 'Deployment', name: `web-${n % 2}`, replicas: 1, wait: false } },
    { k8s: { definition: ['a', 'b', 'c'].map((name) => configMap(`${name}-${n}`)) } },
    { k8s_info: { kind: 'ConfigMap', name: `a-${n}`, wait: true } },
    { k8s: { definition: configMap(`b-${n}`), state: 'absent', wait: true } },
    { k8s: { definition: configMap('hashed', { n: String(n) }), append_hash: true, keep_hashed: 2 } },
  ];
  const tasks = Array.from({ length: 10 }, (_, n) => round(n)).flat();

  const run = async (decide) => {
    const namespace = await freshNamespace();
    const front = await startFront(cluster(), decide);
    onTestFinished(front.close);
    front.kubeconfig.contexts[0].context.namespace = namespace;
    const play = [{ hosts: 'localhost', gather_facts: false, tasks }];
    const folder = scratch({ 'play.yml': JSON.stringify(play), config: JSON.stringify(front.kubeconfig) });
    const { all } = await playshift(['run', 'play.yml'], { cwd: folder, env: { KUBECONFIG: join(folder, 'config') } });
    const list = async (group, plural) => (await api('GET', `${group}/namespaces/${namespace}/${plural}`)).items;
    const objects = [
      (await list('/api/v1', 'configmaps')).map(({ metadata, data }) => [metadata.name, data]),
      (await list('/api/v1', 'secrets')).map(({ data }) => data.n).sort(),
      (await list('/api/v1', 'services')).map(({ metadata, spec }) => [metadata.name, spec.ports]),
      (await list('/apis/apps/v1', 'deployments')).map(({ metadata, spec }) => [metadata.name, spec]),
    ];
    return { recap: /ok=.*/.exec(all)?.[0] ?? all, objects };
  };

  const draws = fc.sample(fc.noBias(fc.nat(29)), { seed: 20_260_101, numRuns: 5000 });
  const faults = [{ status: 500 }, { status: 503 }, { status: 429 }, { reset: 'before' }, LOST, { status: 409 }];
  let injected = 0;
  const [clean, troubled] = await Promise.all([
    run(),
    run(({ method }) => {
      const fault = faults[draws.pop()];
      injected += fault ? 1 : 0;
      return fault?.status === 409 && method === 'GET' ? LOST : fault;
    }),
  ]);
  expect(clean.recap).toMatch(/^ok=100 .*failed=0/);
  expect(troubled).toEqual(clean);
  expect(injected).toBeGreaterThan(50);
}, 120_000);
