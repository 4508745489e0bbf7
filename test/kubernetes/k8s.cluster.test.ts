import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { api, eventually, freshNamespace, rawApi, uniqueName } from '../support/cluster.ts';
import { configMap, customKind, deployment, MODES, playbook, proxiedPlaybook, service } from './tasks.ts';

const names = (objects) => objects.map(({ metadata }) => metadata.name);
const CHECK = { checkMode: true };

describe('an unchanged object', () => {
  const web = deployment('web', {
    ports: [{ containerPort: 80 }],
    env: [{ name: 'A', value: '1' }],
    resources: { limits: { cpu: 0.5, memory: '1024Mi' } },
    readinessProbe: { httpGet: { path: '/', port: 80 } },
  });
  const secret = { apiVersion: 'v1', kind: 'Secret', metadata: { name: 'web' }, stringData: { phrase: 'walnut' } };
  const definition = [configMap('web'), secret, web, service('web', [{ port: 80 }])];

  test.each(['patch', 'apply', 'server-side apply'])('costs one GET on the open connection under %s', async (mode) => {
    const { task, front } = await proxiedPlaybook({ namespace: await freshNamespace(), ...MODES[mode] });
    expect(await task('k8s', { definition })).toMatchObject({ changed: true });
    front.requests.length = 0;
    expect(await task('k8s', { definition })).toMatchObject({ changed: false });
    expect(front.requests.map((line) => line.split(' ')[0])).toEqual(['GET', 'GET', 'GET', 'GET']);
    expect(front.connections()).toBe(1);
  });

  test('is read afresh by each task', async () => {
    const namespace = await freshNamespace();
    const task = playbook({ namespace, definition: configMap('a') });
    await task('k8s');
    await api('PATCH', `/api/v1/namespaces/${namespace}/configmaps/a`, { data: { colour: 'red' } });
    expect(await task('k8s')).toMatchObject({ changed: true, result: { data: { colour: 'teal' } } });
  });
});

test.each(Object.keys(MODES))('%s adds a UDP port beside the same TCP port', async (mode) => {
  const task = playbook({ namespace: await freshNamespace(), ...MODES[mode] });
  const [tcp, udp] = [
    { name: 'tcp', port: 53 },
    { name: 'udp', port: 53, protocol: 'UDP' },
  ];
  await task('k8s', { definition: service('dns', [tcp]) });
  const { result } = await task('k8s', { definition: service('dns', [tcp, udp]) });
  expect(result.spec.ports).toMatchObject([{ ...tcp, protocol: 'TCP' }, udp]);
});

test.each(['force', 'apply', 'server-side apply'])('%s removes a key dropped from stringData', async (mode) => {
  const task = playbook({ namespace: await freshNamespace(), kind: 'Secret', name: 's', ...MODES[mode] });
  await task('k8s', { definition: { stringData: { a: '1', b: '2' } } });
  expect((await task('k8s', { definition: { stringData: { a: '1' } } })).result.data).toEqual({ a: 'MQ==' });
});

test("apply keeps other people's labels and containers, and can switch to Recreate", async () => {
  const task = playbook({ namespace: await freshNamespace() });
  const first = deployment('web', {}, { replicas: 0 });
  await task('k8s', { apply: true, definition: { ...first, metadata: { name: 'web', labels: { mine: '1' } } } });
  const theirs = { ...deployment('web', { name: 'sidecar' }), metadata: { name: 'web', labels: { theirs: '1' } } };
  await task('k8s', { definition: theirs });
  const second = deployment('web', {}, { replicas: 0, strategy: { type: 'Recreate' } });
  const { result } = await task('k8s', { apply: true, definition: second });
  expect(result.metadata.labels).toEqual({ theirs: '1' });
  expect(result.spec.template.spec.containers.map(({ name }) => name)).toEqual(['sidecar', 'main']);
  expect(result.spec.strategy).toEqual({ type: 'Recreate' });
});

test('a stale resourceVersion in the definition is a conflict in every mode', async () => {
  const task = playbook({ namespace: await freshNamespace() });
  const { resourceVersion } = (await task('k8s', { definition: configMap('a') })).result.metadata;
  await task('k8s', { definition: configMap('a', { colour: 'red' }) });
  for (const options of Object.values(MODES)) {
    const definition = configMap('a', { colour: 'blue' }, { resourceVersion });
    expect(await task('k8s', { definition, ...options })).toMatchObject({ failed: true, status: 409 });
  }
});

describe('check mode', () => {
  const namespace = uniqueName();
  const group = `${namespace}.example.com`;
  const space = { kind: 'Namespace', name: namespace };
  const dependents = {
    namespace,
    definition: [configMap('a'), { apiVersion: `${group}/v1`, kind: 'Loom', metadata: { name: 'a' } }],
  };

  test('remembers the namespace and CRD that earlier tasks would make', async () => {
    const task = playbook();
    await task('k8s', space, CHECK);
    await task('k8s', { definition: customKind(group) }, CHECK);
    const result = await task('k8s', dependents, CHECK);
    expect(result).toMatchObject({ changed: true, result: { results: [{ method: 'create' }, { method: 'create' }] } });
    expect(result.warnings).toBeUndefined();
    expect((await rawApi('GET', `/api/v1/namespaces/${namespace}`)).status).toBe(404);
  });

  test('says what it assumes when it has no such memory', async () => {
    const { changed, warnings } = await playbook()('k8s', dependents, CHECK);
    expect(changed).toBe(true);
    expect(warnings).toEqual([
      expect.stringContaining(`"${namespace}" not found`),
      expect.stringContaining('no kind Loom'),
    ]);
  });

  test('fails for a kind that no CRD could bring', async () => {
    const result = await playbook()('k8s', { api_version: 'apps/v1', kind: 'Deploymint', name: 'a' }, CHECK);
    expect(result.msg).toContain('Failed to find exact match for apps/v1.Deploymint');
  });
});

describe('several objects', () => {
  const definition = ['a', 'b', 'Bad_Name', 'c'].map((name) => configMap(name));

  test('go out together, up to the limit, and keep their order', async () => {
    const { task, fault } = await proxiedPlaybook({ namespace: await freshNamespace() });
    const held = [];
    // Each create is held until three are under way, then they are let go in reverse.
    const hold = () => new Promise((release) => held.unshift(release) === 3 && held.splice(0).map((next) => next()));
    fault(/^POST/, hold, 6);
    const six = [...'abcdef'];
    const { result } = await task('k8s', { concurrency: 3, definition: six.map((name) => configMap(name)) });
    expect(names(result.results.map((entry) => entry.result))).toEqual(six);
  });

  test('stop at a failure and say what landed', async () => {
    const namespace = await freshNamespace();
    expect(await playbook()('k8s', { namespace, definition, concurrency: 1 })).toMatchObject({
      failed: true,
      changed: true,
      msg: expect.stringContaining(`ConfigMap ${namespace}/Bad_Name`),
      result: { results: [{ changed: true }, { changed: true }, { failed: true }, { skipped: true }] },
    });
    expect((await rawApi('GET', `/api/v1/namespaces/${namespace}/configmaps/c`)).status).toBe(404);
  });

  test('do not start in another namespace after a failure', async () => {
    const namespace = await freshNamespace();
    const two = [configMap('a', {}, { namespace: 'no-such-namespace' }), configMap('b', {}, { namespace })];
    expect((await playbook()('k8s', { definition: two })).result.results).toMatchObject([
      { failed: true },
      { skipped: true },
    ]);
  });

  test('apply two definitions of one object in turn', async () => {
    const twice = [configMap('a', { n: '1' }), configMap('a', { n: '2' })];
    const { result } = await playbook()('k8s', { namespace: await freshNamespace(), definition: twice });
    expect(result.results).toMatchObject([{ method: 'create' }, { method: 'update', result: { data: { n: '2' } } }]);
  });
});

test.each([
  ['no name', {}],
  ['an empty name', { name: '', delete_all: true }],
  ['an empty selector', { label_selectors: [''] }],
  ['an empty definition', { definition: '', delete_all: true }],
  ['a selector but another namespace', { namespace: null, label_selectors: ['victim'] }],
  ['a name whose labels do not match', { name: 'a', label_selectors: ['!victim'] }],
])('absent with %s deletes nothing', async (_case, args) => {
  const namespace = await freshNamespace();
  const task = playbook({ namespace, kind: 'ConfigMap' });
  await task('k8s', { definition: configMap('a', {}, { labels: { victim: 'yes' } }) });
  expect(await task('k8s', { state: 'absent', ...args })).toMatchObject({ changed: false });
  expect((await rawApi('GET', `/api/v1/namespaces/${namespace}/configmaps/a`)).status).toBe(200);
});

test.each(Object.keys(MODES))("a Secret's values stay out of the diffs and errors of %s", async (mode) => {
  const task = playbook({ namespace: await freshNamespace(), kind: 'Secret', name: 's', ...MODES[mode] });
  const shown = [];
  for (const definition of [
    { stringData: { phrase: 'heron-one' } },
    { stringData: { phrase: 'heron-two' } },
    { stringData: { phrase: 'heron-three', pin: 73_914_862 } },
    { data: { phrase: 'heron-not-base64' } },
    { stringData: { phrase: 'heron-four' }, immutable: 'perhaps' },
  ]) {
    const { diff, msg } = await task('k8s', { definition }, { diffMode: true });
    shown.push(diff ?? msg);
  }
  expect(shown.map((item) => typeof item)).toEqual(['object', 'object', 'string', 'string', 'string']);
  expect(shown[1]).toMatchObject({
    before: { data: { phrase: '******** (before)' } },
    after: { data: { phrase: '******** (after)' } },
  });
  expect(JSON.stringify(shown)).not.toMatch(/heron|aGVyb2|73914862/);
});

describe('keep_hashed', () => {
  const version = (n) => ({ append_hash: true, keep_hashed: 2, definition: configMap('app', { n: String(n) }) });
  const write = async (task, ...numbers) => {
    const written = [];
    for (const n of numbers) written.push((await task('k8s', version(n))).result.metadata.name);
    return written;
  };
  const stored = async (task) =>
    names((await task('k8s_info', { kind: 'cm' })).resources).filter((name) => name.startsWith('app'));

  test('keeps the versions last put in use, shows its plan, and ignores look-alikes', async () => {
    const task = playbook({ namespace: await freshNamespace() });
    const lookAlike = (await task('k8s', { append_hash: true, definition: configMap('app') })).result.metadata.name;
    const [one, two] = await write(task, 1, 2, 1);
    expect(await task('k8s', version(3), CHECK)).toMatchObject({ changed: true, pruned: [two] });
    expect(await stored(task)).toHaveLength(3);
    const [three] = await write(task, 3);
    expect(await stored(task)).toEqual([lookAlike, one, three].sort());
    expect(await task('k8s', version(3))).toMatchObject({ changed: false, pruned: [] });
  });

  const pod = (name) => ({ containers: [{ name: 'main', image: 'nginx:1', envFrom: [{ configMapRef: { name } }] }] });
  const job = (name) => ({ spec: { template: { spec: { ...pod(name), restartPolicy: 'Never' } } } });
  test.each([
    ['v1', 'Pod', (name) => ({ spec: pod(name) })],
    ['v1', 'ServiceAccount', (name) => ({ imagePullSecrets: [{ name }] })],
    ['apps/v1', 'ReplicaSet', (name) => ({ spec: deployment('a', pod(name).containers[0], { replicas: 0 }).spec })],
    ['apps/v1', 'ControllerRevision', (name) => ({ revision: 1, data: { spec: { template: { spec: pod(name) } } } })],
    ['batch/v1', 'CronJob', (name) => ({ spec: { schedule: '0 0 1 1 *', jobTemplate: job(name) } })],
    ['apps.openshift.io/v1', 'DeploymentConfig', (name) => ({ spec: { template: { spec: pod(name) } } })],
    [
      'networking.k8s.io/v1',
      'Ingress',
      (name) => ({ spec: { tls: [{ secretName: name }], rules: [{ host: 'a.example' }] } }),
    ],
  ])('spares a version that a %s %s names', async (api_version, kind, body) => {
    const task = playbook({ namespace: await freshNamespace() });
    const [used] = await write(task, 1);
    expect(await task('k8s', { api_version, kind, name: 'user', definition: body(used) })).toMatchObject({
      changed: true,
    });
    const [, ...newest] = await write(task, 2, 3, 4);
    expect(await stored(task)).toEqual([used, ...newest].sort());
  });

  // Their controllers copy the name into revisions and pods, which would spare the version too.
  test.each(['StatefulSet', 'DaemonSet', 'Deployment'])('spares a version that only a %s names', async (kind) => {
    const { task, fault } = await proxiedPlaybook({ namespace: await freshNamespace() });
    const [used] = await write(task, 1);
    await task('k8s', { definition: { ...deployment('a', pod(used).containers[0]), kind } });
    fault(/^GET .*\/(?:pods|replicasets|controllerrevisions)\?/, { body: { items: [] } }, 100);
    const [, ...newest] = await write(task, 2, 3, 4);
    expect(await stored(task)).toEqual([used, ...newest].sort());
  });

  test('spares a version that another run puts back in use meanwhile', async () => {
    const namespace = await freshNamespace();
    const { task, fault } = await proxiedPlaybook({ namespace });
    const [one] = await write(task, 1, 2);
    const rival = playbook({ namespace });
    fault(/^DELETE/, () => rival('k8s', { ...version(1), keep_hashed: 9 }).then(() => undefined));
    expect(await task('k8s', version(3))).toMatchObject({ changed: true, pruned: [] });
    expect(await stored(task)).toContain(one);
  });

  test('spares a version that was written within the minimum age, however old it is', async () => {
    const namespace = await freshNamespace();
    const task = playbook({ namespace });
    const [one, two] = await write(task, 1, 2);
    const hourLater = Date.now() + 3_600_000;
    const managedFields = [
      { manager: 'rival', operation: 'Update', apiVersion: 'v1', fieldsType: 'FieldsV1', fieldsV1: { 'f:data': {} } },
    ].map((entry) => ({ ...entry, time: new Date(hourLater).toISOString() }));
    await api('PATCH', `/api/v1/namespaces/${namespace}/configmaps/${one}`, { metadata: { managedFields } });
    const young = { ...version(3), keep_hashed: 1, keep_hashed_min_age: 1800 };
    expect(await task('k8s', young)).toMatchObject({ pruned: [] });
    vi.useFakeTimers({ toFake: ['Date'], now: hourLater });
    onTestFinished(() => vi.useRealTimers());
    expect(await task('k8s', young)).toMatchObject({ pruned: [two] });
  });

  test('deletes nothing if a lookup fails', async () => {
    const { task, fault } = await proxiedPlaybook({ namespace: await freshNamespace() });
    await write(task, 1, 2);
    fault(/cronjobs/, { status: 403 });
    expect(await task('k8s', version(3))).toMatchObject({
      failed: true,
      changed: true,
      msg: expect.stringContaining('No old version'),
    });
    expect(await stored(task)).toHaveLength(3);
  });
});

describe('a wait', () => {
  test('ends with the change, not with the next poll', async () => {
    const namespace = await freshNamespace();
    const { task, fault, front } = await proxiedPlaybook({ namespace });
    fault(/watch/, { after: () => api('PATCH', `/api/v1/namespaces/${namespace}/configmaps/a`, { data: { n: '2' } }) });
    const { result } = await task('k8s', { definition: configMap('a'), wait_for: "data.n == '2'", wait_sleep: 100 });
    expect(result.data.n).toBe('2');
    expect(front.requests.at(-1)).toMatch(/\?watch$/);
  });

  test('says why it timed out', async () => {
    const task = playbook({
      namespace: await freshNamespace(),
      definition: deployment('web', { image: 'images.invalid/a' }),
    });
    await eventually(async () => {
      const { msg } = await task('k8s', { wait: true, wait_timeout: 0 });
      expect(msg).toMatch(
        /^"Deployment" "web": Timed out.*Condition Available is False.*Pod web-.*ImagePullBackOff.*Event /,
      );
    });
  });

  test('for a deletion names the finalizer that holds it up', async () => {
    const task = playbook({
      namespace: await freshNamespace(),
      definition: configMap('a', {}, { finalizers: ['example.com/hold'] }),
    });
    await task('k8s');
    expect(await task('k8s', { state: 'absent', wait: true, wait_timeout: 0 })).toMatchObject({
      changed: true,
      msg: expect.stringContaining('Finalizer example.com/hold remains'),
    });
    expect(await task('k8s', { state: 'absent' })).toMatchObject({ changed: false });
  });

  test('covers DeploymentConfigs under the OpenShift names only', async () => {
    const args = {
      api_version: 'apps.openshift.io/v1',
      kind: 'DeploymentConfig',
      name: 'a',
      wait: true,
      wait_timeout: 0,
    };
    const task = playbook({ namespace: await freshNamespace(), definition: { spec: { replicas: 1 } }, ...args });
    expect((await task('kubernetes.core.k8s')).failed).toBeUndefined();
    for (const name of ['community.okd.k8s', 'redhat.openshift.k8s'])
      expect((await task(name)).msg).toContain('Timed out');
  });
});

test('community.okd.k8s leaves alone an image that a trigger has set', async () => {
  const triggers = [
    { type: 'ImageChange', imageChangeParams: { containerNames: ['main'], from: { name: 'app:latest' } } },
  ];
  const config = (image) => ({
    ...deployment('a', { image }, { triggers }),
    apiVersion: 'apps.openshift.io/v1',
    kind: 'DeploymentConfig',
  });
  const task = playbook({ namespace: await freshNamespace() });
  await task('k8s', { definition: config('app@sha256:1') });
  expect(await task('community.okd.k8s', { definition: config('app') })).toMatchObject({ changed: false });
});

test('a kind is seen to come and go within one run', async () => {
  const group = `${uniqueName()}.example.com`;
  const task = playbook();
  const look = () => task('k8s_info', { api_version: `${group}/v1`, kind: 'Loom' });
  expect(await look()).toMatchObject({ api_found: false });
  await task('k8s', { definition: customKind(group) });
  expect(await look()).toMatchObject({ api_found: true });
  const other = playbook({ api_version: `${group}/v1`, kind: 'Loom' });
  await other('k8s_info');
  await task('k8s', { definition: customKind(group), state: 'absent', wait: true });
  await eventually(async () => expect(await other('k8s_info')).toMatchObject({ api_found: false }));
});

test('k8s_cluster_info describes the APIs and the server', async () => {
  expect(await playbook()('k8s_cluster_info')).toMatchObject({
    apis: {
      'apps/v1': { Deployment: { name: 'deployments', short_names: ['deploy'], namespaced: true, preferred: true } },
    },
    version: { server: { kubernetes: (await rawApi('GET', '/version')).body } },
    connection: { host: process.env.PLAYSHIFT_SANDBOX_SERVER, verify_ssl: true },
  });
});
