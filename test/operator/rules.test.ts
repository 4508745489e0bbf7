import { Registry } from 'prom-client';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { toJson } from '../../modules/values/json.ts';
import { Echoes } from '../../runner/operator/control/echoes.ts';
import { WorkQueue } from '../../runner/operator/control/queue.ts';
import { Retries } from '../../runner/operator/control/retries.ts';
import { withMarks } from '../../runner/operator/ownership/marks.ts';
import { whenEnded, whenStarted } from '../../runner/operator/reconcile/conditions.ts';
import { snakeCase } from '../../runner/operator/reconcile/snake-case.ts';
import { variablesOf } from '../../runner/operator/reconcile/variables.ts';
import { UserMetrics } from '../../runner/operator/serve/user-metrics.ts';

beforeEach(() => void vi.useFakeTimers({ now: Date.parse('2026-01-02T03:04:05.678Z') }));
afterEach(() => void vi.useRealTimers());

test.each(
  Object.entries({
    replicaCount: 'replica_count',
    already_snake: 'already_snake',
    'with-dash and space': 'with_dash_and_space',
    Leading: '_leading',
    myJSONBlob: 'my_json_blob',
    s3Bucket: 's3_bucket',
    peerIPs: 'peer_ips',
    baseURL: 'base_url',
    HTTPPort: 'http_port',
    UrlPath: 'url_path',
    oneIPTwoIPAddress: 'one_ip_two_ip_address',
    URL: '__url',
    IPsAllowed: '_ips_allowed',
    aB: 'ab',
    a1b2: 'a_1_b2',
    k8s: 'k8s',
    v1beta1: 'v1beta1',
    'example.com/someKey': 'example.com/some_key',
    '': '',
  }),
)('the key %j is the variable %j', (key, name) => expect(snakeCase(key)).toBe(name));

describe('variables', () => {
  const resource = { metadata: { name: 'main' }, spec: { zList: [{ innerKey: 'keepMe' }], size: 1, phase: 'spec' } };
  const variables = (watch, object = resource, finalizing = false) => {
    const base = { group: 'my-app.test', kind: 'ShopFront', snakeCaseParameters: true, vars: {} };
    return toJson(variablesOf({ ...base, ...watch }, object, finalizing, (text) => `<${text}>`));
  };

  test('keys are converted at every depth, but not in the whole object or its spec', () => {
    const spec = { zList: [{ innerKey: '<keepMe>' }], size: 1, phase: '<spec>' };
    expect(variables({})).toEqual({
      z_list: [{ inner_key: '<keepMe>' }],
      size: 1,
      phase: '<spec>',
      ansible_operator_meta: { name: 'main', namespace: '' },
      _my_app_test_shopfront: { metadata: { name: '<main>' }, spec },
      _my_app_test_shopfront_spec: spec,
    });
  });

  test("the watch's vars beat the spec, and the finalizer's beat those when finalizing", () => {
    const watch = { vars: { phase: 'watch', keptCamel: 1 }, finalizer: { vars: { phase: 'end' } } };
    expect(variables(watch)).toMatchObject({ phase: '<watch>', keptCamel: 1 });
    expect(variables(watch, resource, true)).toMatchObject({ phase: '<end>', keptCamel: 1 });
  });

  test("markUnsafe keeps the resource's texts from being templates, and not the watch's", () => {
    expect(variables({ markUnsafe: true, snakeCaseParameters: false, vars: { own: 'text' } })).toMatchObject({
      zList: [{ innerKey: 'keepMe' }],
      _my_app_test_shopfront: resource,
      _my_app_test_shopfront_spec: resource.spec,
      own: '<text>',
    });
  });

  test('the status is never a template', () => {
    const status = { message: '{{ gone }}' };
    expect(variables({}, { ...resource, status })._my_app_test_shopfront.status).toEqual(status);
  });

  test('a kind of the core group without a spec', () => {
    expect(variables({ group: '', kind: 'ConfigMap' }, { metadata: {} })).toMatchObject({
      __configmap: {},
      __configmap_spec: {},
    });
  });
});

describe('conditions', () => {
  const ansibleResult = { ok: 1 };
  const brief = (conditions) =>
    conditions.map(({ type, status, reason, message }) => [type, status, reason, message].join('|'));
  const succeeded = () => whenEnded(whenStarted([]), { failures: [], ansibleResult });

  test('through a success, a failure and a new start', () => {
    expect(brief(succeeded())).toEqual([
      'Running|True|Successful|Awaiting next reconciliation',
      'Successful|True|Successful|Last reconciliation succeeded',
      'Failure|False||',
    ]);
    const started = whenStarted(succeeded());
    expect(brief(started)).toEqual([
      'Failure|False||',
      'Successful|False|Successful|Last reconciliation succeeded',
      'Running|True|Running|Running reconciliation',
    ]);
    const failed = whenEnded(started, { failures: [{ message: 'a' }, { message: 'b' }], ansibleResult });
    expect(brief(failed)).toEqual([
      'Running|False|Running|Running reconciliation',
      'Failure|True|Failed|a\nb',
      'Successful|False||',
    ]);
    expect(failed.map((one) => one.ansibleResult)).toEqual([undefined, ansibleResult, undefined]);
    expect(brief(whenStarted(failed))).toContain('Failure|True|Failed|a\nb');
  });

  test('the time moves only with the status', () => {
    const before = succeeded();
    vi.advanceTimersByTime(60_000);
    const after = whenEnded(whenStarted(before), { failures: [], ansibleResult });
    expect(after.map((one) => one.lastTransitionTime)).toEqual([
      '2026-01-02T03:04:05Z',
      '2026-01-02T03:05:05Z',
      '2026-01-02T03:04:05Z',
    ]);
  });

  test("another's condition keeps all its keys", () => {
    const other = { type: 'Ready', status: 'True', observedGeneration: 3 };
    expect(whenStarted([other])[0]).toEqual({
      ...other,
      reason: '',
      message: '',
      lastTransitionTime: '2026-01-02T03:04:05Z',
    });
  });

  test('a message is cut to what a condition may hold', () => {
    expect(whenEnded([], { failures: [{ message: 'x'.repeat(2e6) }] })[0].message).toHaveLength(32_768);
  });
});

describe('the queue', () => {
  function queueOf(concurrency) {
    const [started, ends] = [[], new Map()];
    const queue = new WorkQueue(concurrency, (key) => {
      started.push(key);
      return new Promise((resolve) => ends.set(key, resolve));
    });
    const end = (key, verdict = { failed: false }) => {
      ends.get(key)(verdict);
      return vi.advanceTimersByTimeAsync(0);
    };
    return { queue, started, end };
  }

  test('changes go ahead of routine runs, even of their own', async () => {
    const { queue, started, end } = queueOf(1);
    for (const key of ['a', 'b', 'c']) queue.add(key, 'routine');
    for (const key of ['new', 'c']) queue.add(key, 'change');
    for (const key of ['a', 'new', 'c', 'b']) await end(key);
    expect(started).toEqual(['a', 'new', 'c', 'b']);
  });

  test('events during a run merge into one more', async () => {
    const { queue, started, end } = queueOf(4);
    for (let count = 0; count < 4; count++) queue.add('a', 'change');
    expect(started).toEqual(['a']);
    await end('a');
    await end('a');
    expect(started).toEqual(['a', 'a']);
  });

  test("a period beyond the longest of Node's timers is kept, and zero is none", async () => {
    const { queue, started, end } = queueOf(1);
    queue.add('a', 'change');
    await end('a', { failed: false, againMs: 3e9 });
    await vi.advanceTimersByTimeAsync(3e9 - 1);
    expect(started).toHaveLength(1);
    await vi.advanceTimersByTimeAsync(1);
    await end('a', { failed: false, againMs: 0 });
    expect([started.length, vi.getTimerCount()]).toEqual([2, 0]);
  });

  test('a failure is retried after 5 ms and then twice as long, until a success', async () => {
    const { queue, end } = queueOf(1);
    const delays = [];
    queue.add('a', 'change');
    for (const failed of [true, true, true, false, true]) {
      const since = Date.now();
      await end('a', { failed, againMs: failed ? undefined : 7000 });
      await vi.advanceTimersToNextTimerAsync();
      delays.push(Date.now() - since);
    }
    expect(delays).toEqual([5, 10, 20, 7000, 5]);
  });

  test('retries wait at most 1000 s, and after a burst of 100 come ten a second', () => {
    const [one, many] = [new Retries(), new Retries()];
    expect(Array.from({ length: 30 }, () => one.delayFor('a')).at(-1)).toBe(1_000_000);
    expect(Array.from({ length: 102 }, (_, key) => many.delayFor(`${key}`)).slice(99)).toEqual([5, 100, 200]);
  });

  test('draining waits for runs, and starts no other', async () => {
    const { queue, started, end } = queueOf(1);
    for (const key of ['a', 'b']) queue.add(key, 'change');
    const drained = vi.fn();
    void queue.drain().then(drained);
    await vi.advanceTimersByTimeAsync(0);
    expect(drained).not.toHaveBeenCalled();
    await end('a');
    expect([started, drained.mock.calls.length]).toEqual([['a'], 1]);
  });
});

test("an event is judged alike whether it comes before or after its write's answer", () => {
  const echoes = new Echoes();
  echoes.begin('a');
  expect(echoes.isNews('a', 'early')).toBe(false);
  for (const state of ['early', 'late']) echoes.expect('a', state);
  expect([echoes.end('a'), echoes.isNews('a', 'late'), echoes.isNews('b', 'late')]).toEqual([false, false, true]);
  echoes.begin('a');
  echoes.isNews('a', 'foreign');
  expect(echoes.end('a')).toBe(true);
});

test.each([
  [undefined, false, [{ uid: 'ours' }]],
  [[{ uid: 'other' }], true, [{ uid: 'other' }, { uid: 'ours' }]],
  [[{ uid: 'ours', controller: true }], false, [{ uid: 'ours', controller: true }]],
  [[], false, [{ uid: 'ours' }]],
  [[], true, []],
  [null, true, null],
])('stated owners %j, on an object that exists: %s', (ownerReferences, exists, expected) => {
  const marks = { references: [{ uid: 'ours' }], annotations: {} };
  expect(withMarks({ metadata: { ownerReferences } }, marks, exists).metadata.ownerReferences).toEqual(expected);
});

describe("a role's metrics", () => {
  async function after(...orders) {
    const registry = new Registry();
    const metrics = new UserMetrics(registry);
    for (const order of orders) metrics.record({ name: 'm', description: 'Help', ...order });
    return (await registry.metrics()).split('\n');
  }

  test.each([
    [[{ counter: {} }], 'm 0'],
    [[{ counter: { increment: true } }, { counter: { add: 2.5 } }], 'm 3.5'],
    [[{ gauge: { add: 7 } }, { gauge: { subtract: 2 } }, { gauge: { decrement: true } }], 'm 4'],
    [[{ gauge: { increment: true } }, { gauge: { set: 0 } }], 'm 0'],
    [[{ gauge: { set_to_current_time: true } }], 'm 1767323045.678'],
    [[{ histogram: { observe: 2 } }], 'm_bucket{le="2.5"} 1'],
    [[{ summary: { observe: 2 } }, { summary: { observe: 3 } }], 'm_sum 5'],
  ])('%j', async (orders, line) => expect(await after(...orders)).toContain(line));

  test.each([
    [[{}], 'at least one metric'],
    [[{ counter: {}, gauge: {} }], 'only one metric'],
    [[{ counter: { add: -1 } }], 'cannot decrease'],
    [[{ counter: {} }, { gauge: {} }], 'cannot change metric type of m, which is a counter'],
    [[{ name: 'a b', counter: {} }], 'not a valid name'],
  ])('%j is refused', (orders, message) => expect(after(...orders)).rejects.toThrow(message));
});
