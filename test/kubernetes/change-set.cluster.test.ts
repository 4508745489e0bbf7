import { expect, onTestFinished, test } from 'vitest';
import { changeSetOf } from '../../modules/kubernetes/client/change-set.ts';
import { Session } from '../../modules/sdk/session.ts';
import { api, freshNamespace, rawApi, uniqueName } from '../support/cluster.ts';
import { configMap, deployment, proxiedPlaybook } from './tasks.ts';

async function followed(call = {}) {
  const namespace = await freshNamespace();
  const proxied = await proxiedPlaybook({ namespace });
  const session = new Session();
  onTestFinished(() => session.close());
  const entries = [];
  changeSetOf(session).follow({ changed: (change) => void entries.push(change) });
  const task = (name, args, more) => proxied.task(name, args, { session, ...call, ...more });
  return {
    ...proxied,
    namespace,
    entries,
    task,
    lines: () => entries.map(({ verb, kind, name }) => `${verb} ${kind} ${name}`),
  };
}

test('each write makes one entry with both states, and no change makes none', async () => {
  const { task, entries, lines, namespace } = await followed();
  for (const n of ['1', '1', '2']) await task('k8s', { definition: configMap('a', { n }) });
  await task('k8s_json_patch', {
    kind: 'ConfigMap',
    name: 'a',
    patch: [{ op: 'replace', path: '/data/n', value: '2' }],
  });
  await task('k8s', { kind: 'ConfigMap', name: 'a', state: 'absent' });
  expect(lines()).toEqual(['create ConfigMap a', 'update ConfigMap a', 'delete ConfigMap a']);
  expect(entries.map(({ before, after }) => [before?.data.n, after?.data.n])).toEqual([
    [undefined, '1'],
    ['1', '2'],
    ['2', undefined],
  ]);
  for (const entry of entries) expect(entry).toMatchObject({ namespace, uid: entries[0].after.metadata.uid });
});

test('scaling is an entry about the workload', async () => {
  const { task, entries } = await followed();
  await task('k8s', { definition: deployment('a') });
  await task('k8s_scale', { api_version: 'apps/v1', kind: 'Deployment', name: 'a', replicas: 0, wait: false });
  expect(entries.slice(1)).toMatchObject([
    { kind: 'Deployment', before: { spec: { replicas: 1 } }, after: { spec: { replicas: 0 } } },
  ]);
});

test('a write whose answer was lost still makes its one entry', async () => {
  const { task, fault, lines } = await followed();
  for (const method of [/^POST/, /^PATCH/, /^DELETE/]) fault(method, { reset: 'after' });
  for (const n of ['1', '2']) await task('k8s', { definition: configMap('a', { n }) });
  await task('k8s', { kind: 'ConfigMap', name: 'a', state: 'absent' });
  expect(lines()).toEqual(['create ConfigMap a', 'update ConfigMap a', 'delete ConfigMap a']);
});

test('check mode sends no write to a server that is too old for dry runs', async () => {
  const { task, fault, front, namespace, lines } = await followed({ checkMode: true });
  await rawApi('POST', `/api/v1/namespaces/${namespace}/configmaps`, configMap('old', { n: '1', kept: 'yes' }));
  fault(/^GET \/version/, { body: { gitVersion: 'v1.11.0+d4cacc0' } });
  const { result } = await task('k8s', {
    definition: [configMap('old', { n: '2' }), configMap('new')],
    concurrency: 1,
  });
  expect(result.results).toMatchObject([
    { changed: true, result: { data: { n: '2', kept: 'yes' } } },
    { changed: true },
  ]);
  expect(await task('k8s', { kind: 'ConfigMap', name: 'old', state: 'absent' })).toMatchObject({ changed: true });
  expect(lines()).toEqual(['update ConfigMap old', 'create ConfigMap new', 'delete ConfigMap old']);
  expect(front.requests.filter((line) => !line.startsWith('GET'))).toEqual([]);
});

test('a drain evicts with the version that the server names, and each eviction is an entry', async () => {
  const { task, fault, namespace, lines } = await followed();
  const name = uniqueName();
  await api('POST', '/api/v1/nodes', { metadata: { name }, spec: { taints: [{ key: 'test', effect: 'NoSchedule' }] } });
  onTestFinished(() => rawApi('DELETE', `/api/v1/nodes/${name}`));
  const spec = { nodeName: name, containers: [{ name: 'main', image: 'nginx:1' }] };
  await api('POST', `/api/v1/namespaces/${namespace}/pods`, { metadata: { name: 'a' }, spec });
  const core = await api('GET', '/api/v1');
  core.resources.find((resource) => resource.name === 'pods/eviction').version = 'v1beta1';
  fault(/^GET \/api\/v1\?/, { body: core }, 9);
  const session = new Session();
  onTestFinished(() => session.close());
  const sent = [];
  changeSetOf(session).follow({ write: (write, next) => sent.push(write.body.apiVersion) && next(write) });
  const args = { name, namespace: undefined, delete_options: { force: true } };
  expect(await task('k8s_drain', args, { checkMode: true })).toMatchObject({ changed: true });
  expect(lines()).toEqual([`update Node ${name}`, 'evict Pod a']);
  expect(await task('k8s_drain', args, { session })).toMatchObject({ changed: true });
  expect(sent.at(-1)).toBe('policy/v1beta1');
});
