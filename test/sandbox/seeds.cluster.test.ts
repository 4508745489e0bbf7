import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { afterAll, beforeEach, describe, expect, test, vi } from 'vitest';
import { connectUntil } from '../../runner/sandbox/connect.ts';
import { startSandbox } from '../../runner/sandbox/sandbox.ts';
import { api, eventually, freshNamespace, rawApi, uniqueName } from '../support/cluster.ts';
import { playshift, scratch, standalone } from '../support/playshift.ts';

const CANARY = 'canary-7f3a9c';
const group = `${uniqueName()}.example.test`;
const pod = { containers: [{ name: 'main', image: 'app' }] };

const crd = (crdGroup, kind, version = 'v1', more = {}) => ({
  apiVersion: 'apiextensions.k8s.io/v1',
  kind: 'CustomResourceDefinition',
  metadata: { name: `${kind.toLowerCase()}s.${crdGroup}` },
  spec: {
    group: crdGroup,
    scope: 'Namespaced',
    names: { kind, plural: `${kind.toLowerCase()}s` },
    versions: [
      {
        name: version,
        served: true,
        storage: true,
        subresources: { status: {} },
        schema: { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } },
      },
    ],
    ...more,
  },
});

/** Fills a namespace of the shared sandbox, which plays the real cluster. */
async function fillOriginal() {
  const namespace = await freshNamespace();
  const post = (base, plural, name, fields, metadata = {}) =>
    api('POST', `${base}/namespaces/${namespace}/${plural}`, { ...fields, metadata: { name, ...metadata } });
  const webhook = { conversionReviewVersions: ['v1'], clientConfig: { url: 'https://convert.invalid' } };
  const shops = crd(group, 'Shop', 'v1', { conversion: { strategy: 'Webhook', webhook } });
  await api('POST', '/apis/apiextensions.k8s.io/v1/customresourcedefinitions', shops);
  const type = { apiVersion: `${group}/v1`, kind: 'Shop' };
  const shop = await eventually(() => post(`/apis/${group}/v1`, 'shops', 'web', type, { finalizers: [`${group}/x`] }));
  await api('PATCH', `/apis/${group}/v1/namespaces/${namespace}/shops/web/status`, { status: { open: true } });

  const ownerReferences = [{ ...type, name: 'web', uid: shop.metadata.uid, controller: true }];
  const template = { metadata: { labels: { app: 'web' } }, spec: pod };
  const spec = { selector: { matchLabels: { app: 'web' } }, template };
  await post('/apis/apps/v1', 'deployments', 'web', { spec }, { ownerReferences });
  await post('/apis/batch/v1', 'jobs', 'once', { spec: { template: { spec: { ...pod, restartPolicy: 'Never' } } } });
  await post('/api/v1', 'services', 'web', { spec: { ports: [{ port: 80 }] } });
  await post('/api/v1', 'configmaps', 'settings', { data: { colour: 'red', size: 'big' } });
  const storage = { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } };
  await post('/api/v1', 'persistentvolumeclaims', 'data', { spec: storage });
  const copies = { 'kapp.k14s.io/original': JSON.stringify({ stringData: { password: CANARY } }), team: 'web' };
  await post('/api/v1', 'secrets', 'login', { stringData: { password: CANARY } }, { annotations: copies });
  const stringData = { '.dockerconfigjson': JSON.stringify({ auths: { registry: { auth: CANARY } } }) };
  await post('/api/v1', 'secrets', 'pull', { type: 'kubernetes.io/dockerconfigjson', stringData });
  const route = { apiVersion: 'route.openshift.io/v1', kind: 'Route', spec: { tls: { key: CANARY } } };
  await post('/apis/route.openshift.io/v1', 'routes', 'web', route);
  await eventually(async () => {
    const claim = await api('GET', `/api/v1/namespaces/${namespace}/persistentvolumeclaims/data`);
    const deployment = await api('GET', `/apis/apps/v1/namespaces/${namespace}/deployments/web`);
    expect([claim.status.phase, deployment.status.readyReplicas]).toEqual(['Bound', 1]);
  });
  return namespace;
}

/** A way to the shared sandbox that notes the method of every request. */
async function watchedKubeconfig(methods) {
  const server = createServer(async ({ method, url }, response) => {
    methods.add(method);
    const { status, body } = await rawApi('GET', url);
    response.writeHead(status).end(JSON.stringify(body));
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return JSON.stringify({
    contexts: [{ name: 'production', context: { cluster: 'production' } }],
    clusters: [{ name: 'production', cluster: { server: `http://127.0.0.1:${server.address().port}` } }],
  });
}

describe('a sandbox that is like another, with manifests, as OpenShift', () => {
  const methods = new Set();
  const told = [];
  let [started, namespace, copy, cluster] = [];

  async function start() {
    namespace = await fillOriginal();
    const folder = scratch({
      config: await watchedKubeconfig(methods),
      'with/1-gadget.yml': `\uFEFF---\r\n---\r\n{apiVersion: ${group}/v1, kind: Gadget, metadata: {name: g, namespace: new}, status: {ready: true}}\r\n`,
      'with/2-kinds.json': JSON.stringify({
        kind: 'List',
        items: [crd(group, 'Gadget'), crd('template.openshift.io', 'Template', 'v2')],
      }),
      'with/3-settings.yaml': `{kind: ConfigMap, metadata: {name: settings, namespace: ${namespace}}, data: {colour: blue}}`,
      'with/kustomization.yaml': 'resources: [1-gadget.yml]',
    });
    vi.stubEnv('KUBECONFIG', join(folder, 'config'));
    const like = { context: 'production', namespaces: [namespace] };
    const progress = (text) => told.push(text);
    copy = await startSandbox({ like, with: [join(folder, 'with')], openshift: true, progress });
    vi.unstubAllEnvs();
    cluster = connectUntil(copy.ended, { kubeconfig: copy.kubeconfig });
  }
  beforeEach(() => {
    started ??= start();
    return started;
  });
  afterAll(() => copy?.stop());

  const get = async (kind, name, where = namespace) => (await cluster.api(kind)).get({ name, namespace: where });
  const list = async (kind) => (await cluster.api(kind)).list({ namespace });

  test('the original is only read, and all of the namespace is copied', () => {
    expect([...methods]).toEqual(['GET']);
    expect(told.filter((text) => text.startsWith('not copied') && text.includes(namespace))).toEqual([]);
  });

  test('a custom object keeps its status and what it owns, and loses its finalizer', async () => {
    const { status, metadata } = await get(`shop.${group}`, 'web');
    expect([status, metadata.finalizers]).toEqual([{ open: true }, undefined]);
    expect((await get('deployment', 'web')).metadata.ownerReferences).toMatchObject([{ uid: metadata.uid }]);
  });

  test('no webhook comes along', async () => {
    expect((await get('crd', `shops.${group}`)).spec.conversion).toEqual({ strategy: 'None' });
    const webhooks = [
      ...(await list('mutatingwebhookconfigurations')),
      ...(await list('validatingwebhookconfigurations')),
    ];
    expect(webhooks.map(({ metadata }) => metadata.name)).toEqual(['playshift-sandbox']);
  });

  test("the sandbox's own controllers run the workloads and bind the claims", async () => {
    await eventually(async () => {
      expect((await list('pods')).map(({ status }) => status.phase).sort()).toEqual(['Running', 'Succeeded']);
      expect((await get('pvc', 'data')).status.phase).toBe('Bound');
    });
  });

  test('Secrets keep their keys, and no secret is copied', async () => {
    const { data, metadata } = await get('secret', 'login');
    expect([data, metadata.annotations]).toEqual([{ password: '' }, { team: 'web' }]);
    expect(atob((await get('secret', 'pull')).data['.dockerconfigjson'])).toBe('{"auths":{}}');
    expect((await get('route', 'web')).spec.tls.key).toBe('********');
  });

  test('manifests are applied with their status, after their CRDs and over what was copied', async () => {
    expect((await get(`gadget.${group}`, 'g', 'new')).status).toEqual({ ready: true });
    expect((await get('configmap', 'settings')).data).toEqual({ colour: 'blue', size: 'big' });
  });

  test('it answers as OpenShift 4', async () => {
    expect((await get('clusterversion', 'version')).status.history).toMatchObject([{ state: 'Completed' }]);
    expect((await get('ingress.config.openshift.io', 'cluster')).spec.domain).toBe('apps.sandbox.invalid');
    await eventually(async () => {
      expect((await get('project', namespace)).status.phase).toBe('Active');
      const { status } = await get('catalogsource', 'redhat-operators', 'openshift-marketplace');
      expect(status.connectionState.lastObservedState).toBe('READY');
    });
  });

  test("a stand-in gives way to the project's CRD, whether that is a seed, created or applied", async () => {
    const definitions = await cluster.api('crd');
    expect((await get('crd', 'templates.template.openshift.io')).spec.versions).toMatchObject([{ name: 'v2' }]);
    await definitions.create(crd('user.openshift.io', 'Group', 'v2'));
    await expect(definitions.create(crd('user.openshift.io', 'Group'))).rejects.toThrow('already exists');
    const query = { fieldManager: 'mine' };
    const { spec } = await definitions.createByApply(crd('build.openshift.io', 'Build'), { query });
    expect(spec.versions[0].schema.openAPIV3Schema.description).toBeUndefined();
  });

  test('Projects can give way to an aggregated API, and while that is down they do not read as absent', async () => {
    const definitions = await cluster.api('crd');
    await definitions.create(crd('config.openshift.io', 'Project'));
    await definitions.delete(await get('crd', 'projects.project.openshift.io'));
    await eventually(async () => expect(await get('apiservice', 'v1.project.openshift.io')).toBeUndefined());
    expect((await get('namespace', namespace)).status.phase).toBe('Active');

    const service = { name: 'none', namespace: 'default' };
    const spec = {
      group: 'project.openshift.io',
      version: 'v1',
      groupPriorityMinimum: 9900,
      versionPriority: 15,
      service,
    };
    const type = { apiVersion: 'apiregistration.k8s.io/v1', kind: 'APIService' };
    await (await cluster.api('apiservice')).create({ ...type, metadata: { name: 'v1.project.openshift.io' }, spec });
    const options = { env: copy.environment(process.env), extendEnv: false };
    await eventually(async () => {
      const { msg } = await standalone('k8s', { state: 'absent', kind: 'Project', name: 'shop' }, options);
      expect(msg).toContain('could not ask project.openshift.io/v1');
    });
  });
});

test.each([
  [['run', 'play.yml', '--with', 'play.yml'], '--with needs --sandbox'],
  [['run', 'play.yml', '--like', 'production'], '--like needs --sandbox'],
  [['sandbox', '--like-namespace', 'shop'], '--like-namespace needs --like CONTEXT'],
  [['sandbox', '--with', 'missing.yml'], 'missing.yml'],
  [['sandbox', '--with', 'empty'], '--with empty holds no objects'],
  [['sandbox', '--with', 'kindless.yml'], /kindless.yml: .* object 1 has no kind/],
  [['sandbox', '--like', 'nowhere'], /--like nowhere: .*nowhere/],
  [['sandbox', '--like', 'playshift-sandbox', '--like-namespace', 'default,nil'], 'namespaces "nil" not found'],
])('%j is refused before a sandbox starts', async (args, message) => {
  const cwd = scratch({ 'play.yml': '- debug:', 'empty/README': '', 'kindless.yml': 'metadata: {name: x}' });
  const { exitCode, stderr } = await playshift(args, { cwd });
  expect(exitCode).not.toBe(0);
  expect(stderr).toMatch(message);
  expect(stderr).not.toContain('starting etcd');
});
