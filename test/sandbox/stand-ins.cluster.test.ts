import { describe, expect, test } from 'vitest';
import { api, eventually, freshNamespace, rawApi, uniqueName } from '../support/cluster.ts';
import { standalone } from '../support/playshift.ts';

const reaches = (path, status) => eventually(async () => expect((await api('GET', path)).status).toMatchObject(status));
const goes = (path) => eventually(async () => expect((await rawApi('GET', path)).status).toBe(404));

test('by default the sandbox lacks the group by which playbooks know OpenShift 4', async () => {
  expect(await standalone('k8s_info', { api_version: 'config.openshift.io/v1', kind: 'ClusterVersion' })).toMatchObject(
    {
      api_found: false,
      warnings: [expect.stringContaining('--openshift')],
    },
  );
});

describe('OLM', () => {
  async function subscribe(spec) {
    const base = `/apis/operators.coreos.com/v1alpha1/namespaces/${await freshNamespace()}`;
    const subscription = { apiVersion: 'operators.coreos.com/v1alpha1', kind: 'Subscription' };
    await api('POST', `${base}/subscriptions`, { ...subscription, metadata: { name: 'mine' }, spec });
    return base;
  }

  test('a Subscription ends in a complete plan and a succeeded CSV', async () => {
    const base = await subscribe({ name: 'etcd', source: 'community-operators' });
    await reaches(`${base}/subscriptions/mine`, { state: 'AtLatestKnown', installedCSV: 'etcd.v1.0.0' });
    expect((await api('GET', `${base}/clusterserviceversions/etcd.v1.0.0`)).status.phase).toBe('Succeeded');
    expect((await api('GET', `${base}/installplans`)).items).toMatchObject([{ status: { phase: 'Complete' } }]);
  });

  test('a manual Subscription waits for its plan to be approved', async () => {
    const base = await subscribe({ name: 'etcd', installPlanApproval: 'Manual', startingCSV: 'etcdoperator.v0.9.4' });
    await reaches(`${base}/subscriptions/mine`, { state: 'UpgradePending', currentCSV: 'etcdoperator.v0.9.4' });
    expect((await api('GET', `${base}/clusterserviceversions`)).items).toEqual([]);
    const { status } = await api('GET', `${base}/subscriptions/mine`);
    await api('PATCH', `${base}/installplans/${status.installPlanRef.name}`, { spec: { approved: true } });
    await reaches(`${base}/subscriptions/mine`, { installedCSV: 'etcdoperator.v0.9.4' });
    expect((await api('GET', `${base}/clusterserviceversions/etcdoperator.v0.9.4`)).spec.version).toBe('0.9.4');
  });
});

describe('projects', () => {
  const base = '/apis/project.openshift.io/v1';
  const request = (name, query = '') =>
    rawApi('POST', `${base}/projectrequests${query}`, {
      apiVersion: 'project.openshift.io/v1',
      kind: 'ProjectRequest',
      metadata: { name },
      displayName: 'The shop',
    });

  test('a request has made its namespace when it is answered, and deleting the Project deletes that', async () => {
    const name = uniqueName();
    await request(name);
    const { metadata } = await api('GET', `/api/v1/namespaces/${name}`);
    expect(metadata.annotations['openshift.io/display-name']).toBe('The shop');
    expect((await api('GET', `${base}/projects/${name}`)).status.phase).toBe('Active');
    expect(await request(name)).toMatchObject({ status: 409, body: { reason: 'AlreadyExists' } });

    await api('DELETE', `${base}/projects/${name}`);
    await goes(`${base}/projects/${name}`);
    expect((await rawApi('GET', `/api/v1/namespaces/${name}`)).status).toBe(404);
  });

  test.each([
    ['a dry run', uniqueName(), '?dryRun=All', 201],
    ['a reserved name', uniqueName('openshift'), '', 403],
    ['an invalid name', 'Not_A_Name', '', 422],
  ])('%s makes no namespace', async (_case, name, query, status) => {
    expect((await request(name, query)).status).toBe(status);
    expect((await rawApi('GET', `/api/v1/namespaces/${name}`)).status).toBe(404);
  });
});

describe('claims', () => {
  const accessModes = ['ReadWriteOnce'];
  async function claim(storageClassName) {
    const claims = `/api/v1/namespaces/${await freshNamespace()}/persistentvolumeclaims`;
    const spec = { storageClassName, accessModes, resources: { requests: { storage: '2Gi' } } };
    await api('POST', claims, { metadata: { name: 'data' }, spec });
    await reaches(`${claims}/data`, { phase: 'Bound' });
    return { path: `${claims}/data`, volume: (await api('GET', `${claims}/data`)).spec.volumeName };
  }

  test.each([undefined, 'gp3-csi'])('one of the class %s is bound, and its volume goes with it', async (name) => {
    const { path, volume } = await claim(name);
    await api('DELETE', path);
    await goes(`/api/v1/persistentvolumes/${volume}`);
  });

  test.each([
    ['3Gi', true],
    ['2G', false],
  ])("the playbook's own volume of %s is used: %s", async (storage, used) => {
    const name = uniqueName();
    const spec = {
      storageClassName: name,
      accessModes,
      capacity: { storage },
      nfs: { server: 'nfs.invalid', path: '/' },
    };
    await api('POST', '/api/v1/persistentvolumes', { metadata: { name }, spec });
    expect((await claim(name)).volume === name).toBe(used);
  });
});
