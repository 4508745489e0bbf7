import { expect, test } from 'vitest';
import { api, eventually, freshNamespace, rawApi } from '../support/cluster.ts';

const containers = (image = 'example.test/app:1') => [{ name: 'main', image }];
const workload = (spec = {}) => ({
  metadata: { name: 'app' },
  spec: {
    selector: { matchLabels: { app: 'app' } },
    template: { metadata: { labels: { app: 'app' } }, spec: { containers: containers() } },
    ...spec,
  },
});

async function create(group, plural, object) {
  const collection = `${group}/namespaces/${await freshNamespace()}/${plural}`;
  await api('POST', collection, object);
  return `${collection}/${object.metadata.name}`;
}

const createPod = (spec) =>
  create('/api/v1', 'pods', { metadata: { name: 'app' }, spec: { containers: containers(), ...spec } });
const reaches = (path, status) => eventually(async () => expect((await api('GET', path)).status).toMatchObject(status));

test.each([
  ['deployments', { replicas: 2 }, { availableReplicas: 2 }],
  ['statefulsets', { replicas: 2 }, { readyReplicas: 2 }],
  ['daemonsets', {}, { numberReady: 1 }],
])('%s become ready', async (plural, spec, status) => {
  await reaches(await create('/apis/apps/v1', plural, workload(spec)), status);
});

test('a rollout replaces the old pods', async () => {
  const path = await create('/apis/apps/v1', 'deployments', workload());
  await reaches(path, { availableReplicas: 1 });
  await api('PATCH', path, { spec: { template: { spec: { containers: containers('example.test/app:2') } } } });
  const pods = path.replace('/apis/apps/v1', '/api/v1').replace('deployments/app', 'pods');
  await eventually(async () => {
    const { items } = await api('GET', pods);
    expect(items.map(({ spec }) => spec.containers[0].image)).toEqual(['example.test/app:2']);
  });
});

test('a Job completes', async () => {
  const template = {
    spec: { restartPolicy: 'Never', initContainers: [{ name: 'first', image: 'a' }], containers: containers() },
  };
  const path = await create('/apis/batch/v1', 'jobs', {
    metadata: { name: 'app' },
    spec: { completions: 2, template },
  });
  await reaches(path, { succeeded: 2, completionTime: expect.any(String) });
});

test('an image on an .invalid host backs off until it is replaced', async () => {
  const path = await createPod({ containers: containers('images.invalid:5000/app') });
  await reaches(path, {
    phase: 'Pending',
    containerStatuses: [{ state: { waiting: { reason: 'ImagePullBackOff' } } }],
  });
  const patch = [{ op: 'replace', path: '/spec/containers/0/image', value: 'example.test/app.invalid/x' }];
  await api('PATCH', path, patch, { 'content-type': 'application/json-patch+json' });
  await reaches(path, { phase: 'Running' });
});

test('a deleted pod goes without waiting out its grace period', async () => {
  const path = await createPod({ terminationGracePeriodSeconds: 3600 });
  await reaches(path, { phase: 'Running' });
  await api('DELETE', path);
  await eventually(async () => expect((await rawApi('GET', path)).status).toBe(404));
});

test('a pod waits for the label that it selects', async () => {
  const path = await createPod({ nodeSelector: { 'example.test/disk': 'fast' } });
  await reaches(path, { conditions: [{ reason: 'Unschedulable', message: expect.stringContaining('disk=fast') }] });
  await api('PATCH', '/api/v1/nodes/sandbox', { metadata: { labels: { 'example.test/disk': 'fast' } } });
  await reaches(path, { phase: 'Running' });
});

test('logs are empty, and a command is refused', async () => {
  const path = await createPod();
  await reaches(path, { phase: 'Running' });
  expect(await api('GET', `${path}/log`)).toBe('');
  const upgrade = { connection: 'Upgrade', upgrade: 'SPDY/3.1' };
  const { body } = await rawApi('POST', `${path}/exec?command=true&stdout=true`, undefined, upgrade);
  expect(body).toContain('no containers run');
});

test('OpenShift kinds are stored, and a DeploymentConfig scales', async () => {
  const config = { apiVersion: 'apps.openshift.io/v1', kind: 'DeploymentConfig', ...workload({ replicas: 1 }) };
  const path = await create('/apis/apps.openshift.io/v1', 'deploymentconfigs', config);
  await api('PATCH', `${path}/scale`, { spec: { replicas: 3 } });
  expect((await api('GET', path)).spec.replicas).toBe(3);
});
