import { describe, expect, test } from 'vitest';
import { freshNamespace, rawApi, uniqueName } from '../support/cluster.ts';
import { configMap, customKind, MODES, playbook, proxiedPlaybook } from './tasks.ts';

const many = (make, count = 32) => Array.from({ length: count }, (_, index) => make(`m-${index}`));
const definition = many((name) => configMap(name));
const LIST = /^GET .*\/configmaps\?limit/;
const changedNames = ({ result }) =>
  result.results.filter(({ changed }) => changed).map((entry) => entry.result.metadata.name);

/** A namespace that holds `stored`, and a playbook whose `sent` counts the requests about it since the last call. */
async function setUp(stored, mode = {}) {
  const namespace = await freshNamespace();
  const other = playbook({ namespace });
  if (stored.length > 0) await playbook({ namespace, ...mode })('k8s', { definition: stored });
  const { task, front, fault } = await proxiedPlaybook({ namespace, ...mode });
  const sent = () => {
    const counts = {};
    for (const line of front.requests.splice(0).filter((request) => request.includes(namespace))) {
      const verb = /^GET .*\/namespaces\/[^/]+\/[^/]+$/.test(line) ? 'LIST' : line.split(' ')[0];
      counts[verb] = (counts[verb] ?? 0) + 1;
    }
    return counts;
  };
  return { namespace, task, other, fault, sent };
}

describe.each(Object.keys(MODES))('a large group under %s', (mode) => {
  test('is read with one list, and gives the result of single reads', async () => {
    const { task, sent } = await setUp(definition, MODES[mode]);
    const listed = await task('k8s', { definition });
    expect([listed.changed, sent()]).toEqual([false, { LIST: 1 }]);
    const single = await task('k8s', { definition, concurrency: 1 });
    expect(sent()).toEqual({ GET: 32 });
    expect(JSON.stringify(listed.result)).toBe(JSON.stringify(single.result));
  });

  test('sees what someone else did since the task before', async () => {
    const { task, other } = await setUp(definition, MODES[mode]);
    await task('k8s', { definition });
    await other('k8s', { definition: configMap('m-3', { colour: 'red' }) });
    await other('k8s', { definition: configMap('m-7'), state: 'absent' });
    expect(changedNames(await task('k8s', { definition }, { checkMode: true }))).toEqual(['m-3', 'm-7']);
    expect(changedNames(await task('k8s', { definition }))).toEqual(['m-3', 'm-7']);
    expect(changedNames(await task('k8s', { definition }))).toEqual([]);
  });

  test('does not claim what someone else wrote after the list', async () => {
    const red = ['m-1', 'm-2'].map((name) => configMap(name, { colour: 'red' }));
    const { namespace, task, other, fault } = await setUp([...red, ...definition.slice(3)], MODES[mode]);
    const after = async () => {
      await playbook({ namespace, ...MODES[mode] })('k8s', { definition: definition.slice(0, 2) });
      await other('k8s', { definition: configMap('m-2'), state: 'absent' });
    };
    const armed = fault(LIST, { after });
    expect(changedNames(await task('k8s', { definition }))).toEqual(['m-2']);
    expect(armed.left).toBe(0);
    expect((await rawApi('GET', `/api/v1/namespaces/${namespace}/configmaps/m-2`)).status).toBe(200);
  });
});

test('new objects need no read of their own', async () => {
  const { task, sent } = await setUp([]);
  expect(changedNames(await task('k8s', { definition }))).toHaveLength(32);
  expect(sent()).toEqual({ LIST: 1, POST: 32 });
});

test('objects beyond the listed ones are read, not taken for missing', async () => {
  const { task, sent } = await setUp([...many((name) => configMap(`a${name}`), 64), ...definition]);
  expect(await task('k8s', { definition })).toMatchObject({ changed: false });
  expect(sent()).toEqual({ LIST: 1, GET: 32 });
});

test.each([{ status: 403 }, { status: 500 }])('a list that meets %j gives way to single reads', async (refusal) => {
  const { task, fault, sent } = await setUp(definition);
  fault(LIST, refusal);
  expect(await task('k8s', { definition })).toMatchObject({ changed: false });
  expect(sent()).toEqual({ LIST: 1, GET: 32 });
});

test('a custom kind gives the result of single reads', async () => {
  const group = `${uniqueName('survey')}.example.com`;
  const looms = many((name) => ({ apiVersion: `${group}/v1`, kind: 'Loom', metadata: { name }, data: { n: 1 } }));
  const { task, sent } = await setUp([customKind(group), ...looms]);
  const listed = await task('k8s', { definition: looms });
  expect([listed.changed, sent()]).toEqual([false, { LIST: 1 }]);
  const single = await task('k8s', { definition: looms, concurrency: 1 });
  expect(JSON.stringify(listed.result)).toBe(JSON.stringify(single.result));
});

test.each([
  ['a small group', definition.slice(1), {}],
  ['Secrets', many((name) => ({ apiVersion: 'v1', kind: 'secret', metadata: { name } })), {}],
  ['hashed names', definition, { append_hash: true }],
  ['a wait', definition, { wait: true }],
])('no list is sent for %s', async (_, objects, mode) => {
  const { task, sent } = await setUp(objects, mode);
  expect(await task('k8s', { definition: objects }, { checkMode: true })).toMatchObject({ changed: false });
  expect(sent()).toEqual({ GET: objects.length });
});
