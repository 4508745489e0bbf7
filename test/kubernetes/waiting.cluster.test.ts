import { describe, expect, test } from 'vitest';
import { maskResult } from '../../modules/kubernetes/model/mask.ts';
import { toDict, toJsonObject } from '../../modules/values/json.ts';
import { api, freshNamespace } from '../support/cluster.ts';
import { configMap, deployment, proxiedPlaybook } from './tasks.ts';

async function setUp() {
  const namespace = await freshNamespace();
  return { ...(await proxiedPlaybook({ namespace })), maps: `/api/v1/namespaces/${namespace}/configmaps` };
}

const LATE = { kind: 'ConfigMap', name: 'late', wait: true, wait_sleep: 1 };

describe('a wait', () => {
  test('outlasts more faults than a request would, and the refusals of a server that is starting', async () => {
    const { task, fault, maps } = await setUp();
    const lines = [];
    let left = 11;
    fault(/watch/, () => {
      fault(
        /configmaps/,
        async () => {
          if (--left === 0) await api('POST', maps, configMap('late'));
          return left < 2 ? { status: 403 } : left % 2 ? { status: 503 } : { reset: 'before' };
        },
        left,
      );
      return { reset: 'before' };
    });
    const { resources } = await task('k8s_info', LATE, { progress: (line) => lines.push(line) });
    expect([resources.length, left]).toEqual([1, 0]);
    expect(lines.join()).toContain('still waiting');
  });

  test('that ends in an outage fails, and does not say that nothing is there', async () => {
    const { task, fault } = await setUp();
    fault(/configmaps\?/, () => {
      fault(/./, { status: 503 }, Infinity);
    });
    expect(await task('k8s_info', { ...LATE, wait_timeout: 2 })).toMatchObject({ failed: true, status: 503 });
  });

  test.each([
    ['with a version to watch from', { resourceVersion: '1' }],
    ['without one', {}],
  ])('by name gives only that object where the server ignores field selectors, %s', async (_case, metadata) => {
    const { task, fault } = await setUp();
    await task('k8s', { definition: configMap('late') });
    fault(/fieldSelector/, { body: { metadata, items: [configMap('another'), configMap('late')] } }, Infinity);
    expect((await task('k8s_info', LATE)).resources).toMatchObject([{ metadata: { name: 'late' } }]);
    expect((await task('k8s_info', { ...LATE, name: 'missing', wait_timeout: 0 })).resources).toEqual([]);
  });

  test('says when a Deployment is past its progress deadline', async () => {
    const { task } = await setUp();
    const stuck = deployment('web', {}, { progressDeadlineSeconds: 1 });
    stuck.spec.template.spec.nodeSelector = { no: 'node' };
    const seen = new AbortController();
    const progress = (line) => line.includes('it is past its progress deadline') && seen.abort();
    await task('k8s', { definition: stuck, wait: true, wait_timeout: 50 }, { progress, signal: seen.signal });
    expect(seen.signal.aborted).toBe(true);
  });
});

test.each(['{"kind": "ConfigMapList", "items": [{"meta', ''])(
  'an answer cut short to %j is asked for again',
  async (text) => {
    const { task, fault } = await setUp();
    const cut = fault(/configmaps\?/, { text }, 2);
    expect((await task('k8s_info', { kind: 'ConfigMap' })).resources).toHaveLength(1);
    expect(cut.left).toBe(0);
  },
);

test('metadata_only gives partial objects, whose record of an apply is masked', async () => {
  const { task } = await setUp();
  await task('k8s', { kind: 'Secret', name: 'a', apply: true, definition: { stringData: { password: 'hunter2' } } });
  for (const args of [{}, { name: 'a' }, { wait_for: 'data.password' }]) {
    const result = await task('k8s_info', { kind: 'Secret', metadata_only: true, ...args });
    expect(result.resources).toEqual([
      { apiVersion: 'meta.k8s.io/v1', kind: 'PartialObjectMetadata', metadata: expect.objectContaining({ name: 'a' }) },
    ]);
    expect(Object.values(toJsonObject(maskResult(toDict(result))).resources[0].metadata.annotations)).toEqual([
      '********',
    ]);
  }
});
