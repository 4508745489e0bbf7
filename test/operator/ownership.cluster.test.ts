import { once } from 'node:events';
import { readFileSync, statSync } from 'node:fs';
import { expect, test } from 'vitest';
import { WebSocket } from 'ws';
import { api, cluster, eventually, uniqueName } from '../support/cluster.ts';
import { needPrograms } from '../support/programs.ts';
import { configMap, defineKind, GROUP, handle, NAME, NAMESPACE, newNamespace, note, project } from './harness.ts';

const CLUSTER_ROLES = '/apis/rbac.authorization.k8s.io/v1/clusterroles';
const clusterRole = { apiVersion: 'rbac.authorization.k8s.io/v1', kind: 'ClusterRole', metadata: { name: NAME } };
const state = (definition, more = {}) => ({ k8s: { definition, ...more } });
const kubectl = (words, stdin) => ({
  command: { cmd: `kubectl -n ${NAMESPACE} ${words}`, stdin: stdin && JSON.stringify(stdin) },
});
const ownersOf = async (object) => (await object.get()).metadata.ownerReferences;

test('what a run creates is owned and repaired, and what existed is not adopted', async () => {
  const abroad = await newNamespace();
  const app = await project([
    state([configMap('fresh'), configMap('older'), configMap('abroad', undefined, { namespace: abroad }), clusterRole]),
    state(configMap('direct'), { kubeconfig: cluster().kubeconfig }),
    state({ apiVersion: 'authorization.k8s.io/v1', kind: 'SelfSubjectRulesReview', spec: { namespace: 'default' } }),
  ]);
  await api('POST', `/api/v1/namespaces/${app.namespace}/configmaps`, { metadata: { name: 'older' } });
  app.start([], { WATCH_NAMESPACE: `${app.namespace},${abroad}` });
  const widget = await app.create();
  await widget.reaches('Successful');
  const [fresh, ...unowned] = ['fresh', 'older', 'direct'].map((name) => app.object('configmaps', name));
  expect(await Promise.all([fresh, ...unowned].map(ownersOf))).toEqual([[widget.reference], undefined, undefined]);
  const far = app.object('configmaps', 'abroad', abroad);
  for (const object of [far, handle(`${CLUSTER_ROLES}/${widget.name}`)]) {
    const { ownerReferences, annotations } = (await object.get()).metadata;
    expect([ownerReferences, annotations]).toEqual([
      undefined,
      {
        'operator-sdk/primary-resource': `${app.namespace}/${widget.name}`,
        'operator-sdk/primary-resource-type': `Widget.${GROUP}`,
      },
    ]);
  }
  for (const object of [fresh, far]) await object.returns();
  await fresh.patch({ data: { shade: 'red' } });
  await eventually(async () => expect((await fresh.get()).data.shade).toBe('teal'));
});

test('server-side apply and force keep the owner and adopt nothing, and a role may disown', async () => {
  const data = { size: 'n{{ size }}' };
  const serverSide = { apply: true, server_side_apply: { field_manager: 'role', force_conflicts: true } };
  const app = await project([
    state([configMap('applied', data), configMap('older', data)], serverSide),
    state(configMap('forced', data), { force: true }),
    state(configMap('freed')),
    state(configMap('freed', undefined, { ownerReferences: null })),
  ]);
  await api('POST', `/api/v1/namespaces/${app.namespace}/configmaps`, { metadata: { name: 'older' } });
  const operator = app.start();
  const widget = await app.create({ size: 1 });
  await operator.logged('Reconciled');
  await widget.patch({ spec: { size: 2 } });
  await operator.logged('Reconciled', 2);
  const objects = ['applied', 'forced', 'older', 'freed'].map((name) => app.object('configmaps', name));
  expect(await Promise.all(objects.map(ownersOf))).toEqual([
    [widget.reference],
    [widget.reference],
    undefined,
    undefined,
  ]);
  await widget.patch({ spec: { other: true } });
  await operator.logged('Reconciled', 3);
  expect((await widget.conditions()).Running.ansibleResult.changed).toBe(0);
});

test("neither a run's own writes nor a controller's answer to them queue another", async () => {
  const labels = { app: NAME };
  const template = { metadata: { labels }, spec: { containers: [{ name: 'web', image: 'web:1' }] } };
  const metadata = { name: NAME, namespace: NAMESPACE };
  const app = await project([
    note(),
    state(
      { apiVersion: 'apps/v1', kind: 'Deployment', metadata, spec: { selector: { matchLabels: labels }, template } },
      { wait: true },
    ),
    { ...state(configMap(NAME, { turn: 'n{{ item }}' })), loop: [1, 2, 3] },
    state(configMap(`${NAME}-freed`)),
    state(configMap(`${NAME}-freed`, undefined, { ownerReferences: null })),
    state(configMap(`${NAME}-brief`)),
    state(configMap(`${NAME}-brief`), { state: 'absent' }),
  ]);
  app.start();
  const [widget, witness] = [await app.create(), await app.create()];
  for (const one of [widget, witness]) await one.reaches('Successful');
  // Each watch keeps its order, so when these are repaired all earlier events have been heard.
  for (const plural of ['deployments', 'configmaps']) await app.object(plural, witness.name).returns();
  await app.settle();
  expect(widget.runs()).toHaveLength(1);
});

test.each([
  ['watchDependentResources: false', { watchDependentResources: false }, []],
  ['the blacklist', { blacklist: [{ group: '', version: 'v1', kind: 'ConfigMap' }] }, ['v1 Secret']],
  [
    'watchClusterScopedResources',
    { watchClusterScopedResources: true },
    ['v1 ConfigMap', 'v1 Secret', 'rbac.authorization.k8s.io/v1 ClusterRole'],
  ],
])('%s decides which kinds are watched', async (_, watch, kinds) => {
  const app = await project([state([configMap('child'), { ...configMap('child', {}), kind: 'Secret' }, clusterRole])], {
    watch,
  });
  const operator = app.start();
  const widget = await app.create();
  await operator.logged('Reconciled');
  expect(
    operator
      .log('Watching child resource')
      .map(({ kind }) => kind.replace(/ in .*/, ''))
      .sort(),
  ).toEqual(kinds.sort());
  expect(await ownersOf(app.object('configmaps', 'child'))).toEqual([widget.reference]);
  if (watch.watchClusterScopedResources) await handle(`${CLUSTER_ROLES}/${widget.name}`).returns();
});

test('--inject-owner-ref=false marks and watches nothing', async () => {
  const app = await project([state(configMap('child'))]);
  const operator = app.start(['--inject-owner-ref=false']);
  await app.create();
  await operator.logged('Reconciled');
  expect([await ownersOf(app.object('configmaps', 'child')), operator.log('Watching child resource')]).toEqual([
    undefined,
    [],
  ]);
});

test('a cluster-scoped resource owns objects anywhere by reference', async () => {
  await defineKind('Globe', { scope: 'Cluster' });
  const labels = { test: uniqueName() };
  const app = await project(
    [
      note('[ansible_operator_meta.namespace]'),
      state([configMap('child', {}, { namespace: '{{ home }}' }), clusterRole]),
    ],
    {
      watch: { kind: 'Globe', selector: { matchLabels: labels } },
    },
  );
  app.start([], { WATCH_NAMESPACE: `${app.namespace},default` });
  const globe = await app.create({ home: app.namespace }, { namespace: '', labels });
  await globe.reaches('Successful');
  expect(globe.runs()).toEqual([['']]);
  for (const object of [app.object('configmaps', 'child'), handle(`${CLUSTER_ROLES}/${globe.name}`)]) {
    expect((await object.returns()).metadata.ownerReferences).toEqual([globe.reference]);
  }
});

test('kubectl gets ownership for protobuf, server-side apply and replace, and its reads restore watches', async (context) => {
  needPrograms(context, 'kubectl');
  const abroad = await newNamespace();
  const first = [
    kubectl('create configmap typed --from-literal=a=b'),
    kubectl(`create configmap typed -n ${abroad}`),
    ...['one', 'two'].map((turn) =>
      kubectl('apply --server-side --validate=false -f -', configMap('applied', { turn })),
    ),
    kubectl('replace --validate=false -f -', configMap('typed')),
    kubectl('create configmap brief'),
    kubectl('delete configmap brief'),
  ];
  const app = await project([
    note(),
    { block: first, when: "not lookup('env', 'LATER')" },
    { ...kubectl('get configmap typed'), failed_when: false },
  ]);
  const operator = app.start();
  const widget = await app.create();
  await operator.logged('Reconciled');
  const [typed, applied] = ['typed', 'applied'].map((name) => app.object('configmaps', name));
  expect([await ownersOf(typed), await ownersOf(applied)]).toEqual([[widget.reference], [widget.reference]]);
  expect((await app.object('configmaps', 'typed', abroad).get()).metadata.annotations).toHaveProperty([
    'operator-sdk/primary-resource',
  ]);
  await operator.stop();
  expect(widget.runs()).toHaveLength(1);
  await app.start([], { LATER: 'yes' }).logged('Reconciled');
  await applied.delete();
  await widget.ran(3);
});

test("a Helm release's objects are owned", async (context) => {
  needPrograms(context, 'helm');
  const app = await project(
    [{ 'kubernetes.core.helm': { name: 'lamp', chart_ref: '{{ role_path }}/chart', release_namespace: NAMESPACE } }],
    {
      files: {
        'roles/app/chart/Chart.yaml': '{apiVersion: v2, name: lamp, version: 1.0.0}',
        'roles/app/chart/templates/map.yaml': 'apiVersion: v1\nkind: ConfigMap\nmetadata: {name: lamp}\n',
      },
    },
  );
  app.start();
  const widget = await app.create();
  await widget.reaches('Successful');
  const objects = [app.object('configmaps', 'lamp'), app.object('secrets', 'sh.helm.release.v1.lamp.v1')];
  expect(await Promise.all(objects.map(ownersOf))).toEqual([[widget.reference], [widget.reference]]);
});

test("only a run's own credentials open the proxy, and only while it lasts", async () => {
  const app = await project([note("[lookup('env', 'KUBECONFIG'), lookup('env', 'K8S_AUTH_KUBECONFIG')]")]);
  const operator = app.start();
  const widget = await app.create({}, { held: true });
  const [path, same] = await widget.ran();
  const { clusters, contexts, users } = JSON.parse(readFileSync(path, 'utf8'));
  const { username, password } = users[0].user;
  const { origin } = new URL(clusters[0].cluster.server);
  expect([same, statSync(path).mode & 0o777, contexts[0].context.namespace]).toEqual([path, 0o600, undefined]);
  expect(origin).toBe(`http://127.0.0.1:${await operator.port('the proxy')}`);
  expect(JSON.parse(Buffer.from(username, 'base64url').toString())).toMatchObject(widget.reference);
  const ask = (login, tail = '', options = {}) =>
    fetch(`${origin}/api/v1/namespaces/${app.namespace}/configmaps${tail}`, {
      ...options,
      headers: login ? { authorization: `Basic ${btoa(login)}`, 'content-type': 'application/json' } : {},
    });
  const login = `${username}:${password}`;
  const answers = [
    await ask(),
    await ask(`${username}:unused`),
    await ask(login),
    await ask(login, '', { method: 'POST', body: '{' }),
  ];
  expect(answers.map(({ status }) => status)).toEqual([401, 401, 200, 400]);
  const watching = (await ask(login, '?watch=true&resourceVersion=0')).text().catch(() => 'cut off');
  widget.release();
  expect([await watching, (await ask(login)).status]).toEqual(['cut off', 401]);
});

test('the proxy carries an upgraded connection, as for kubectl exec', async () => {
  const app = await project([note("lookup('env', 'KUBECONFIG')")]);
  app.start();
  const widget = await app.create({}, { held: true });
  const { server } = JSON.parse(readFileSync(await widget.ran(), 'utf8')).clusters[0].cluster;
  const socket = new WebSocket(
    `${server.replace('http', 'ws')}${widget.path.replace(/\/[^/]*$/, '')}?watch=true&resourceVersion=0`,
    {
      origin: 'http://localhost',
    },
  ).on('error', () => {});
  const [message] = await once(socket, 'message');
  expect(JSON.parse(message)).toMatchObject({ type: 'ADDED', object: { metadata: { name: widget.name } } });
  widget.release();
  await once(socket, 'close');
});
