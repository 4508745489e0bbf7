import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { api, cluster, eventually, freshNamespace, uniqueName } from '../support/cluster.ts';
import { playshift, scratch } from '../support/playshift.ts';
import { startFront } from './front.ts';
import { configMap, customKind } from './tasks.ts';

// No test can sleep this out, so a task that ends was woken.
const FOR_EVER = { retries: 1, delay: 3600 };
const info = (args) => ({ k8s_info: { kind: 'ConfigMap', ...args }, register: 'found' });
const IS_READY =
  "found.resources | selectattr('data.state', 'defined') | selectattr('data.state', '==', 'ready') | list | length > 0";

/** Starts a playbook behind a proxy, in a namespace that has the ConfigMap `app`. */
async function start(tasksIn, decide) {
  const namespace = await freshNamespace();
  const maps = `/api/v1/namespaces/${namespace}/configmaps`;
  await api('POST', maps, configMap('app', { state: 'new' }));
  const front = await startFront(cluster(), decide);
  onTestFinished(front.close);
  const play = [{ hosts: 'localhost', gather_facts: false, tasks: tasksIn(namespace) }];
  const cwd = scratch({ 'play.yml': JSON.stringify(play), config: JSON.stringify(front.kubeconfig) });
  const run = playshift(['run', 'play.yml'], { cwd, env: { KUBECONFIG: join(cwd, 'config') } });
  onTestFinished(() => run.kill());
  return {
    ...{ run, maps, namespace },
    reads: () => front.requests.filter((line) => line.includes('/configmaps') && !line.endsWith('?watch')),
    watching: (plural = 'configmaps') => eventually(() => expect(front.requests.join()).toContain(`${plural}?watch`)),
    set: (data) => api('PATCH', `${maps}/app`, { data }),
  };
}

async function expectWoken(run) {
  const { all, exitCode } = await run;
  expect(exitCode, all).toBe(0);
  expect(all.match(/FAILED - RETRYING/g)).toHaveLength(1);
}

test.each([
  ['k8s_info by name', (namespace) => ({ ...info({ namespace, name: 'app' }), until: IS_READY })],
  ['k8s_info of a list', (namespace) => ({ ...info({ namespace }), until: IS_READY })],
  [
    'the lookup',
    (namespace) => ({
      debug: { msg: 'waiting' },
      register: 'found',
      until: `lookup('k8s', kind='ConfigMap', namespace='${namespace}', resource_name='app').data.state == 'ready'`,
    }),
  ],
])('%s goes on at the change, and the changes before it cost no retry and no request', async (_case, task) => {
  const { run, watching, set, reads } = await start((namespace) => [
    { ...task(namespace), ...FOR_EVER },
    { assert: { that: 'found.attempts == 2' } },
  ]);
  await watching();
  for (let count = 0; count < 40; count++) await set({ state: `busy ${count}` });
  await set({ state: 'ready' });
  await expectWoken(run);
  expect(reads().length).toBeLessThanOrEqual(3);
});

test('an object that appears, one that goes and a kind that is defined each wake a task', async () => {
  const group = `${uniqueName()}.example.com`;
  const { run, watching, maps } = await start((namespace) =>
    [
      { ...info({ kind: 'Loom', api_version: `${group}/v1` }), until: 'found.api_found' },
      { ...info({ namespace, kind: 'Secret', name: 'late' }), until: 'found.resources | length == 1' },
      { ...info({ namespace, name: 'app' }), until: 'found.resources | length == 0' },
    ].map((task) => ({ ...task, ...FOR_EVER })),
  );
  await watching('customresourcedefinitions');
  await api('POST', '/apis/apiextensions.k8s.io/v1/customresourcedefinitions', customKind(group));
  await watching('secrets');
  await api('POST', maps.replace('configmaps', 'secrets'), { metadata: { name: 'late' } });
  await watching();
  await api('DELETE', `${maps}/app`);
  const { all, exitCode } = await run;
  expect(exitCode, all).toBe(0);
});

test('a passing state that the condition cannot be evaluated on does not fail the task', async () => {
  const until = "found.resources[0].data.state == 'ready'";
  const { run, watching, set } = await start((namespace) => [
    { ...info({ namespace, name: 'app' }), until, ...FOR_EVER },
  ]);
  await watching();
  for (let count = 0; count < 40; count++) await set({ state: null, count: String(count) });
  await set({ state: 'ready' });
  await expectWoken(run);
});

test('a change between the read and the watch is not missed', async () => {
  const started = await start(
    (namespace) => [{ ...info({ namespace, name: 'app' }), until: IS_READY, ...FOR_EVER }],
    ({ path }) => (path.endsWith('/app') ? { after: () => started.set({ state: 'ready' }) } : undefined),
  );
  await expectWoken(started.run);
});

test('where watching is refused, the task has all its tries and no more', async () => {
  const { run, reads } = await start(
    (namespace) => [{ ...info({ namespace }), until: IS_READY, retries: 2, delay: 0.2 }],
    ({ query }) => query.has('watch') && { status: 403 },
  );
  const { all, exitCode } = await run;
  expect([exitCode, all.match(/RETRYING/g).length, reads().length]).toEqual([2, 2, 3]);
});

test('a task that may write is never tried early', async () => {
  let watches = 0;
  const { run } = await start(
    (namespace) => {
      const until = `lookup('k8s', kind='ConfigMap', namespace='${namespace}', resource_name='app').data.state == 'ready'`;
      const actions = [{ k8s: { namespace, definition: configMap('app', { by: 'task' }) } }, { command: 'true' }];
      return actions.map((action) => ({ ...action, until, retries: 1, delay: 0.5, ignore_errors: true }));
    },
    ({ query }) => {
      if (query.has('watch')) watches++;
    },
  );
  expect((await run).all).toContain('ignored=2');
  expect(watches).toBe(0);
});
