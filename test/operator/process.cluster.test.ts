import { once } from 'node:events';
import { readdirSync, renameSync, writeFileSync } from 'node:fs';
import { connect } from 'node:http2';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { kubeconfigFor, startFront } from '../kubernetes/front.ts';
import { api, cluster, eventually, uniqueName } from '../support/cluster.ts';
import { API_VERSION, configMap, defineKind, GROUP, handle, NAME, NAMESPACE, note, project } from './harness.ts';

const RBAC = '/apis/rbac.authorization.k8s.io/v1';
const child = { k8s: { definition: configMap(NAME) } };

/** A proxy before the API server, and the environment that leads an operator through it. */
async function frontFor(app, decide) {
  const front = await startFront(cluster(), decide);
  onTestFinished(front.close);
  return { front, env: kubeconfigIn(app, front.kubeconfig) };
}

function kubeconfigIn(app, kubeconfig) {
  const KUBECONFIG = join(app.folder, uniqueName('kubeconfig'));
  writeFileSync(KUBECONFIG, JSON.stringify(kubeconfig));
  return { KUBECONFIG };
}

/** A service account with these rules, in its namespace or the whole cluster. Gives its token. */
async function account(namespace, rules, kind = 'Role') {
  const name = uniqueName();
  const [metadata, path] = [
    { name },
    `${kind === 'Role' ? `${RBAC}/namespaces/${namespace}` : RBAC}/${kind.toLowerCase()}`,
  ];
  await api('POST', `/api/v1/namespaces/${namespace}/serviceaccounts`, { metadata });
  await api('POST', `${path}s`, { metadata, rules });
  const subjects = [{ kind: 'ServiceAccount', name, namespace }];
  await api('POST', `${path}bindings`, { metadata, subjects, roleRef: { kind, name } });
  const token = async () =>
    (await api('POST', `/api/v1/namespaces/${namespace}/serviceaccounts/${name}/token`, {})).status.token;
  return { token: await token(), remove: () => api('DELETE', `${path}bindings/${name}`) };
}

function election(app, ...more) {
  const lease = handle(`/apis/coordination.k8s.io/v1/namespaces/${app.namespace}/leases/helm`);
  return {
    lease,
    flags: ['--leader-elect', `--leader-election-namespace=${app.namespace}`, ...more],
    env: { OPERATOR_NAME: 'helm' },
  };
}

test("health, the operator's metrics, and those of roles and programs", async () => {
  const app = await project([
    { osdk_metric: { name: 'beans', description: 'Beans counted', counter: { add: 3 } } },
    { osdk_metric: { name: 'depth', description: 'Depth', gauge: { set: 7.5 }, address: '{{ address }}' } },
    {
      osdk_metric: { name: 'depth', description: '', counter: {}, address: '{{ address }}' },
      register: 'it',
      failed_when: 'it.status_code != 400',
    },
    { fail: {}, when: 'broken is defined' },
  ]);
  const operator = app.start(['--max-concurrent-reconciles=3']);
  const address = `http://127.0.0.1:${await operator.port('the metrics API')}/metrics`;
  await app.create({ address });
  await operator.logged('Reconciled');
  const lines = async () => (await (await operator.get('metrics', '/metrics')).text()).split('\n');
  const [gvk, controller] = [`GVK="${API_VERSION}, Kind=Widget"`, 'controller="widget-v1-controller"'];
  expect(await lines()).toEqual(
    expect.arrayContaining([
      '# HELP beans Beans counted',
      'beans 3',
      'depth 7.5',
      `ansible_operator_reconcile_result{${gvk},result="succeeded"} 1`,
      `ansible_operator_reconciles_count{${gvk}} 1`,
      expect.stringMatching(/^ansible_operator_build_info\{.*\} 1$/),
      `controller_runtime_reconcile_total{${controller},result="requeue_after"} 1`,
      `controller_runtime_max_concurrent_reconciles{${controller}} 3`,
      `workqueue_depth{${controller},name="widget-v1-controller"} 0`,
      `workqueue_adds_total{${controller},name="widget-v1-controller"} 1`,
    ]),
  );
  await app.create({ address, broken: true });
  await eventually(async () => expect((await lines()).join('\n')).toContain(`${gvk},result="failed"}`));
  const probes = await Promise.all(
    ['/healthz', '/readyz', '/other'].map((path) => operator.get('health probes', path)),
  );
  expect(probes.map(({ status }) => status)).toEqual([200, 200, 404]);
});

test('secure metrics go only to a token that may get them', async () => {
  const app = await project([]);
  const operator = app.start(['--metrics-secure', '--metrics-require-rbac', '--enable-http2']);
  const reader = await account(app.namespace, [{ nonResourceURLs: ['/metrics'], verbs: ['get'] }], 'ClusterRole');
  const stranger = await account(app.namespace, []);
  const session = connect(`https://127.0.0.1:${await operator.port('metrics')}`, { rejectUnauthorized: false });
  onTestFinished(() => session.on('error', () => {}).destroy());
  const status = async (token) => {
    const stream = session.request({ ':path': '/metrics', ...(token && { authorization: `Bearer ${token}` }) });
    return (await once(stream.on('error', () => {}).resume(), 'response'))[0][':status'];
  };
  await eventually(async () => expect(await status(reader.token)).toBe(200));
  expect([await status(), await status('wrong'), await status(stranger.token)]).toEqual([401, 401, 403]);
});

test('a standby runs nothing, takes a free Lease, and keeps it at shutdown', async () => {
  const app = await project([note()]);
  const { lease, flags, env } = election(app);
  const spec = { holderIdentity: 'rival', leaseDurationSeconds: 3600, renewTime: '2020-01-01T00:00:00.000000Z' };
  await api('POST', lease.path.replace('/helm', ''), { metadata: { name: 'helm' }, spec });
  const widget = await app.create();
  const operator = app.start(flags, env);
  expect((await operator.logged('Waiting for the Lease')).reason).toContain('rival');
  expect([(await operator.get('health probes', '/readyz')).status, await widget.conditions()]).toEqual([200, {}]);
  await lease.patch({ spec: { holderIdentity: '' } });
  await widget.reaches('Successful');
  expect(await operator.stop()).toBe(0);
  expect((await lease.get()).spec).toMatchObject({
    holderIdentity: expect.stringMatching(/_/),
    leaseDurationSeconds: 15,
    leaseTransitions: 1,
  });
});

test('a Lease that is not renewed passes to the standby', async () => {
  const app = await project([]);
  const { lease, flags, env } = election(app);
  await api('POST', lease.path.replace('/helm', ''), {
    metadata: { name: 'helm' },
    spec: { holderIdentity: 'dead', leaseDurationSeconds: 1 },
  });
  await app.start(flags, env).logged('Acquired the Lease');
});

test.each(['a rival takes it', 'it cannot be renewed'])('nothing more is written when %s', async (cause) => {
  const app = await project([note(), child]);
  const { lease, flags, env } = election(app, '--leader-elect-renew-deadline=6s');
  let cut = false;
  const through = await frontFor(app, ({ path }) => (cut && path.includes('/leases') ? { status: 503 } : undefined));
  const operator = app.start(flags, { ...env, ...through.env });
  const widget = await app.create({}, { held: true });
  await widget.ran();
  const written = through.front.requests.length;
  if (cause === 'a rival takes it') await lease.patch({ spec: { holderIdentity: 'rival' } });
  else cut = true;
  expect((await operator.child).exitCode).toBe(1);
  expect(operator.stderr).toContain('Lost the Lease');
  expect(through.front.requests.slice(written).filter((request) => !/^GET|leases/.test(request))).toEqual([]);
});

test('a busy run and a stuck one stop neither the others, nor health, nor the Lease', async () => {
  const busy = '{% for a in range(99999) %}{% for b in range(99999) %}{% endfor %}{% endfor %}';
  const app = await project([note(), { debug: { msg: busy }, when: 'busy is defined' }]);
  const { lease, flags, env } = election(app, '--max-concurrent-reconciles=3', '--graceful-shutdown-timeout=1ms');
  const operator = app.start(flags, env);
  const slow = [await app.create({ busy: true }), await app.create({}, { held: true })];
  for (const widget of slow) await widget.ran();
  const { renewTime } = (await lease.get()).spec;
  await app.settle();
  expect((await operator.get('health probes', '/healthz')).status).toBe(200);
  await eventually(async () => expect((await lease.get()).spec.renewTime).not.toBe(renewTime));
  expect(await operator.stop()).toBe(1);
  for (const widget of slow) {
    expect(await widget.conditions()).toMatchObject({
      Running: { status: 'False' },
      Failure: { message: expect.stringContaining('was stopped') },
    });
  }
});

test('a run that outlasts its limit fails, and is retried', async () => {
  const app = await project([note()]);
  app.start(['--reconcile-timeout=2s']);
  const widget = await app.create({}, { held: true });
  expect((await widget.reaches('Failure')).Failure.message).toContain('--reconcile-timeout');
  widget.release();
  await widget.reaches('Successful');
});

test('SIGTERM waits for the current run and starts no other, and a second one does not wait', async () => {
  const app = await project([note()]);
  const patient = app.start(['--max-concurrent-reconciles=1']);
  const first = await app.create({}, { held: true });
  await first.ran();
  const second = await app.create({}, { held: true });
  const stopped = patient.stop();
  await patient.logged('Stopping, and waiting for the runs in progress');
  first.release();
  expect([await stopped, (await first.conditions()).Successful.status, second.runs()]).toEqual([0, 'True', []]);

  const hasty = app.start(['--graceful-shutdown-timeout=1h']);
  await second.ran();
  void hasty.stop();
  await hasty.logged('Stopping, and waiting for the runs in progress');
  expect([await hasty.stop('SIGINT'), (await second.conditions()).Failure.status]).toEqual([1, 'True']);
});

test('a CRD may arrive late', async () => {
  const app = await project([], { watch: { kind: 'Latecomer' } });
  await app.start().logged('Cannot watch a kind, and will keep trying');
  await defineKind('Latecomer');
  await app.settle();
});

test('a kind that is only nearly right is not watched, and the log names the right one', async () => {
  const app = await project([], { watch: { kind: 'widget' } });
  const { error } = await app.start().logged('Cannot watch a kind, and will keep trying');
  expect(error).toContain(`Did you mean ${API_VERSION} Widget?`);
});

test('no event is missed in an outage after which the watches have expired', async () => {
  const app = await project([note('size | default(0)'), child]);
  let [down, expiring] = [false, new Set()];
  const { front, env } = await frontFor(app, ({ path, query }) => {
    if (down) return { reset: 'before' };
    return query.has('watch') && expiring.delete(path.split('/').at(-1)) ? { status: 410 } : undefined;
  });
  const operator = app.start([], env);
  const [edited, robbed, calm] = [await app.create(), await app.create(), await app.create()];
  await operator.logged('Reconciled', 3);
  down = true;
  front.disconnect();
  await edited.patch({ spec: { size: 2 } });
  await app.object('configmaps', robbed.name).delete();
  const added = await app.create();
  await operator.logged('Cannot watch a kind, and will keep trying');
  [down, expiring] = [false, new Set(['widgets', 'configmaps'])];
  expect(await edited.ran(2)).toBe(2);
  await added.reaches('Successful');
  await app.object('configmaps', robbed.name).exists();
  expect([expiring.size, calm.runs().length]).toEqual([0, 1]);
});

test('narrow RBAC is enough, and a rotated token is picked up', async () => {
  const app = await project([child, { k8s_info: { kind: 'ConfigMap', name: NAME, namespace: NAMESPACE } }], {
    watch: { finalizer: { name: `${GROUP}/f`, vars: { a: 1 } } },
  });
  const rules = [
    { apiGroups: [GROUP], resources: ['widgets', 'widgets/status'], verbs: ['get', 'list', 'watch', 'update'] },
    { apiGroups: [''], resources: ['configmaps'], verbs: ['get', 'create'] },
  ];
  const [old, renewed] = [await account(app.namespace, rules), await account(app.namespace, rules)];
  const tokenFile = join(app.folder, 'token');
  writeFileSync(tokenFile, old.token);
  const { server, ca } = cluster();
  const operator = app.start(
    [],
    kubeconfigIn(app, kubeconfigFor({ server, 'certificate-authority-data': btoa(ca) }, { tokenFile })),
  );
  const widget = await app.create();
  await widget.reaches('Successful');
  await eventually(() => expect(operator.stderr).toMatch(/Cannot watch a kind.*ConfigMap.*forbidden/));
  writeFileSync(`${tokenFile}.new`, renewed.token);
  renameSync(`${tokenFile}.new`, tokenFile);
  await old.remove();
  await app.settle();
  await widget.delete();
  await widget.gone();
});

test('with one request in five failing and kill -9 in the middle, the cluster ends as after a clean run', async () => {
  const own = { api_version: API_VERSION, kind: 'Widget', name: NAME, namespace: NAMESPACE };
  const tasks = [
    { k8s: { definition: configMap(NAME, { size: 'n{{ size }}' }) } },
    note(),
    {
      k8s: {
        definition: configMap(`${NAME}-applied`, { size: 'n{{ size }}' }),
        apply: true,
        server_side_apply: { field_manager: 'role' },
      },
    },
    { k8s: { definition: configMap(`${NAME}-small`), state: "{{ 'present' if size == 1 else 'absent' }}" } },
    { k8s_status: { ...own, status: { size: 'n{{ size }}' } } },
  ];
  const sweep = [
    { k8s: { definition: ['', '-applied', '-small'].map((tail) => configMap(NAME + tail)), state: 'absent' } },
  ];

  async function stateOf({ namespace }) {
    const list = async (path) => (await api('GET', path)).items.filter(({ metadata }) => metadata.name.startsWith('w'));
    const widgets = await list(`/apis/${API_VERSION}/namespaces/${namespace}/widgets`);
    return [...widgets, ...(await list(`/api/v1/namespaces/${namespace}/configmaps`))].map(
      ({ metadata, spec, data, status }) => ({
        ...{ name: metadata.name, finalizers: metadata.finalizers, spec, data, size: status?.size },
        owners: metadata.ownerReferences?.map(
          ({ uid }) => widgets.find((widget) => widget.metadata.uid === uid)?.metadata.name,
        ),
        conditions: status?.conditions.map(({ type, status, reason }) => `${type} ${status} ${reason}`).sort(),
      }),
    );
  }

  async function scenario(decide) {
    const app = await project(tasks, {
      watch: { finalizer: { name: `${GROUP}/f`, role: 'sweep' } },
      files: { 'roles/sweep/tasks/main.yml': JSON.stringify(sweep) },
    });
    const { env } = await frontFor(app, decide);
    const start = () => app.start(['--max-concurrent-reconciles=6'], env);
    const operator = start();
    const widgets = await Promise.all(
      [0, 1, 2, 3, 4, 5].map((index) => app.create({ size: 1 }, { name: `w${index}`, held: index < 2 })),
    );
    for (const widget of widgets) await widget.ran();
    if (decide) await operator.stop('SIGKILL');
    for (const widget of widgets.slice(0, 2)) widget.release();
    for (const index of [0, 2]) await widgets[index].patch({ spec: { size: 2 } });
    await widgets[3].delete();
    if (decide) start();
    await app.object('configmaps', 'w4').returns();
    await widgets[3].gone();
    return app;
  }

  const clean = await scenario();
  const expected = await eventually(async () => {
    const state = await stateOf(clean);
    expect(state.flatMap(({ size, conditions }) => (size ? [size, conditions[2]] : []))).toEqual(
      ['n2', 'n1', 'n2', 'n1', 'n1'].flatMap((size) => [size, 'Successful True Successful']),
    );
    expect(state).toHaveLength(5 + 13);
    return state;
  });

  let [seed, injected] = [13, 0];
  const faults = [{ status: 500 }, { status: 429 }, { status: 503 }, { reset: 'before' }, { reset: 'after' }];
  const faulty = await scenario(() => {
    seed = (seed * 48_271) % 2_147_483_647;
    const fault = faults[seed % (faults.length * 5)];
    if (fault) injected++;
    return fault;
  });
  await eventually(async () => expect(await stateOf(faulty)).toEqual(expected));
  expect([injected > 10, readdirSync(faulty.temporary).length]).toEqual([true, 1]);
});
