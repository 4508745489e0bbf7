import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { api, eventually, freshNamespace, uniqueName } from '../support/cluster.ts';
import { playshift, scratch } from '../support/playshift.ts';
import { configMap, customKind, deployment, MODES, proxiedPlaybook } from './tasks.ts';

async function setUp() {
  const namespace = await freshNamespace();
  const path = `/apis/apps/v1/namespaces/${namespace}/deployments/web`;
  const proxied = await proxiedPlaybook({ namespace });
  const read = async () => (await proxied.task('k8s_info', { kind: 'Deployment', name: 'web' })).resources[0];
  return { ...proxied, path, read };
}

/** The second of patience then passes only when a test says so. */
function stopClock() {
  const clock = vi.spyOn(performance, 'now').mockReturnValue(0);
  onTestFinished(() => clock.mockRestore());
  return clock;
}

describe('after a change to a workload', () => {
  test("a read has the controller's answer, and a list its pods", async () => {
    const { task, read } = await setUp();
    stopClock();
    for (const round of [1, 2]) {
      await task('k8s', { definition: deployment('web', { image: `web:${round}` }) });
      const { metadata, status } = await read();
      expect(status.observedGeneration).toBe(metadata.generation);
    }
    await task('k8s', { definition: deployment('other') });
    const pods = await task('k8s_info', { kind: 'Pod', label_selectors: ['app=other'] });
    expect(pods.resources).toHaveLength(1);
  });

  test('a read gives up on a controller that is silent for a second', async () => {
    const { task, read, fault } = await setUp();
    const clock = stopClock();
    const { result } = await task('k8s', { definition: deployment('web') });
    let reads = 0;
    const silent = () => {
      clock.mockReturnValue(++reads * 250);
      return { body: result };
    };
    fault(/^GET .*\/web\?/, silent, Infinity);
    expect((await read()).status).toEqual({});
    await read();
    expect(reads).toBe(5);
  });

  test('a read after a change of status alone waits for nothing', async () => {
    const { task } = await setUp();
    const group = `${uniqueName()}.example.com`;
    const kind = customKind(group);
    kind.spec.versions[0].subresources = { status: {} };
    const loom = { api_version: `${group}/v1`, kind: 'Loom', name: 'a' };
    await task('k8s', { definition: kind });
    await task('k8s', { ...loom, definition: { spec: { threads: 1 } } });
    stopClock();
    await task('k8s_status', { ...loom, status: { observedGeneration: 0 } });
    expect((await task('k8s_info', loom)).resources).toMatchObject([{ status: { observedGeneration: 0 } }]);
  });

  test('another write, and a read of something else, wait for nothing', async () => {
    const { task, fault, front } = await setUp();
    stopClock();
    const { result } = await task('k8s', { definition: deployment('web') });
    fault(/^GET .*\/web\?/, { body: result }, Infinity);
    front.requests.length = 0;
    await task('k8s', { definition: deployment('web') });
    await task('k8s_info', { kind: 'Deployment', name: 'another' });
    expect(front.requests.filter((line) => line.includes('/deployments'))).toHaveLength(2);
  });
});

describe('a write that is pinned to a version that the run read', () => {
  const labelled = ({ metadata: { managedFields, ...metadata }, ...object }) => ({
    ...object,
    metadata: { ...metadata, labels: { round: 'two' } },
  });

  /** The create's answer is from before the controller's. */
  async function outrun() {
    const set = await setUp();
    const { result: stale } = await set.task('k8s', { definition: deployment('web') });
    await eventually(async () => expect((await api('GET', set.path)).status.availableReplicas).toBe(1));
    return { ...set, stale };
  }

  test.each(Object.keys(MODES))('goes on by %s when only the status and the marks have moved', async (mode) => {
    const { task, stale } = await outrun();
    const { result, msg } = await task('k8s', { definition: labelled(stale), ...MODES[mode] });
    expect(result.metadata, msg).toMatchObject({
      labels: { round: 'two' },
      annotations: { 'deployment.kubernetes.io/revision': '1' },
    });
  });

  test('goes on when the status moves during the task, and in k8s_scale', async () => {
    const { task, stale, fault, path, read } = await outrun();
    const scale = { kind: 'Deployment', name: 'web', replicas: 0, resource_version: stale.metadata.resourceVersion };
    expect(await task('k8s_scale', scale)).toMatchObject({ changed: true });
    const current = await read();
    fault(/^GET .*\/web\?/, { after: () => api('PATCH', `${path}/status`, { status: { collisionCount: 1 } }) });
    expect(await task('k8s', { definition: labelled(current) })).toMatchObject({ changed: true });
  });

  test.each([
    ['the spec', { spec: { minReadySeconds: 1 } }],
    ['a label', { metadata: { labels: { by: 'another' } } }],
    ['an annotation', { metadata: { annotations: { by: 'another' } } }],
  ])('is refused when someone has changed %s', async (_case, patch) => {
    const { task, stale, path } = await outrun();
    await api('PATCH', path, patch);
    expect(await task('k8s', { definition: labelled(stale) })).toMatchObject({ failed: true, status: 409 });
  });

  test('is refused in a run that did not read that version, and for a kind without a status', async () => {
    const { task, stale } = await outrun();
    expect(await (await proxiedPlaybook()).task('k8s', { definition: labelled(stale) })).toMatchObject({ status: 409 });
    const { result } = await task('k8s', { definition: configMap('a') });
    await task('k8s', { definition: configMap('a', { colour: 'red' }) });
    expect(await task('k8s', { definition: labelled(result) })).toMatchObject({ status: 409 });
  });
});

test('--pace leaves at least that long between two tasks', async () => {
  const stamp = (name) => ({ set_fact: { [name]: '{{ now().timestamp() }}' } });
  const cwd = scratch({ 'p.yml': JSON.stringify([stamp('a'), stamp('b'), { assert: { that: 'b - a >= 0.29' } }]) });
  const { all, exitCode } = await playshift(['run', 'p.yml', '--pace', '0.3'], { cwd });
  expect(exitCode, all).toBe(0);
  expect((await playshift(['run', 'p.yml', '--pace', 'slow'], { cwd })).all).toContain(
    "--pace takes seconds, got 'slow'",
  );
});
