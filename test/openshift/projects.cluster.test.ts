import { describe, expect, test } from 'vitest';
import { api, freshNamespace, rawApi, uniqueName } from '../support/cluster.ts';
import { PROJECT, startOpenShift } from '../support/openshift.ts';
import { CHECK, caller } from './call.ts';

const OKD = 'community.okd.k8s';
const project = (name, metadata) => ({ apiVersion: PROJECT, kind: 'Project', metadata: { name, ...metadata } });
const request = (name) => ({ apiVersion: PROJECT, kind: 'ProjectRequest', metadata: { name }, displayName: 'Shop' });
const namespaceOf = (name) => rawApi('GET', `/api/v1/namespaces/${name}`);

async function stage(options) {
  const server = await startOpenShift(options);
  return { server, call: caller({ kubeconfig: server.kubeconfig }), name: uniqueName() };
}

describe.each([
  ['an administrator', undefined],
  ['an ordinary user', 'ada'],
])('for %s', (_who, user) => {
  test.each([
    ['k8s', (name) => ({ definition: request(name), wait: true })],
    [OKD, (name) => ({ definition: request(name), apply: true })],
    ['oc_obj', (name) => ({ kind: 'projectrequest', name, content: { data: request(name) } })],
    ['k8s', (name) => ({ definition: project(name) })],
    [OKD, (name) => ({ definition: project(name) })],
  ])('%s %# predicts a project without writing, makes it, and then leaves it', async (module, argsFor) => {
    const { server, call, name } = await stage({ user, release: '4.15' });
    expect(await call(module, { ...argsFor(name), ...CHECK })).toMatchObject({ changed: true });
    expect(server.writes.filter((write) => write.includes('projectrequests'))).toEqual([]);
    expect((await namespaceOf(name)).status).toBe(404);

    expect(await call(module, argsFor(name))).toMatchObject({ changed: true });
    expect((await namespaceOf(name)).status).toBe(200);
    for (const mode of [CHECK, {}]) {
      const { changed, failed, msg } = await call(module, { ...argsFor(name), ...mode });
      expect({ changed, failed, msg }).toEqual({ changed: false });
    }
  });

  test.each([
    ['k8s', { api_version: PROJECT, kind: 'Project', wait: true, wait_sleep: 1 }],
    ['oc_obj', { kind: 'project' }],
  ])("%s awaits a Project's deletion", async (module, args) => {
    const { call, name } = await stage({ user });
    await call('k8s', { definition: request(name) });
    const { changed, failed, msg } = await call(module, { ...args, name, state: 'absent' });
    expect({ changed, failed, msg }).toEqual({ changed: true });
    expect((await namespaceOf(name)).status).toBe(404);
  });
});

test('a request gives the Project as its result, in check mode too', async () => {
  const { call, name } = await stage();
  const result = project(name, { annotations: { 'openshift.io/display-name': 'Shop' } });
  for (const mode of [CHECK, {}, {}])
    expect(await call('k8s', { definition: request(name), ...mode })).toMatchObject({ result });
});

test.each([
  ["another user's project", freshNamespace, {}, 'already exists'],
  ['a reserved name', () => 'openshift-mine', {}, 'cannot request'],
  ['a reserved name in check mode', () => 'openshift-mine', CHECK, 'cannot request'],
])('a request for %s fails', async (_case, nameOf, mode, message) => {
  const { call } = await stage({ user: 'ada' });
  const result = await call('k8s', { definition: request(await nameOf()), ...mode });
  expect(result).toMatchObject({ failed: true, msg: expect.stringContaining(message) });
});

test('an absent ProjectRequest deletes nothing, and says so', async () => {
  const { call } = await stage();
  const result = await call('k8s', { definition: request(await freshNamespace()), state: 'absent' });
  expect(result).toMatchObject({ changed: false, warnings: [expect.stringContaining('kind: Project')] });
});

describe('community.okd.k8s', () => {
  const metadata = { labels: { team: 'web' }, annotations: { 'openshift.io/description': 'Sells things' } };

  test("gives an administrator's Project the project template, and all of its metadata in one run", async () => {
    const { call, name } = await stage();
    await call(OKD, { definition: project(name, metadata) });
    expect((await namespaceOf(name)).body.metadata).toMatchObject({
      labels: metadata.labels,
      annotations: { ...metadata.annotations, 'openshift.io/requester': 'kube:admin' },
    });
    expect(await call(OKD, { definition: project(name, metadata) })).toMatchObject({ changed: false });
  });

  test('warns an ordinary user of labels that it cannot set', async () => {
    const { call, name } = await stage({ user: 'ada' });
    const { warnings } = await call(OKD, { definition: project(name, metadata) });
    expect(warnings).toEqual([expect.stringContaining('without its labels')]);
  });

  test('creates a Project whose name cannot be requested', async () => {
    const { call } = await stage();
    expect(await call(OKD, { definition: project(uniqueName('openshift')) })).toMatchObject({ changed: true });
  });

  test('can use the project in the next task on the sandbox', async () => {
    const [call, name] = [caller(), uniqueName()];
    const definition = [project(name), { kind: 'ConfigMap', metadata: { name: 'settings', namespace: name } }];
    const { result } = await call(OKD, { definition });
    expect(result.results).toMatchObject([{ result: { kind: 'Project' } }, { changed: true }]);
    expect(await call(OKD, { definition })).toMatchObject({ changed: false });
  });
});

describe('though the server ignores field selectors', () => {
  const names = ({ resources }) => resources.map(({ metadata }) => metadata.name);
  const kind = { api_version: PROJECT, kind: 'Project' };

  test('a wait by name gives that Project alone, and nothing for a missing one', async () => {
    const { call, name: missing } = await stage();
    const name = await freshNamespace();
    const wait = { ...kind, wait: true, wait_timeout: 0 };
    expect(names(await call('k8s_info', { ...wait, name }))).toEqual([name]);
    expect(names(await call('k8s_info', { ...wait, name: missing }))).toEqual([]);
  });

  test('a selector narrows a list and a deletion', async () => {
    const { call } = await stage();
    const name = await freshNamespace();
    const field_selectors = [`metadata.name=${name}`, 'status.phase!=Terminating'];
    expect(names(await call('k8s_info', { ...kind, field_selectors }))).toEqual([name]);
    const doomed = { kind: 'project', state: 'absent', field_selector: `metadata.name=${name}`, ...CHECK };
    expect((await call('oc_obj', doomed)).msg).toBe(`CHECK_MODE: Would have deleted Project ${name}.`);
    expect((await call('k8s_info', { ...kind, field_selectors: ['spec.x=1'] })).msg).toContain('not a field selector');
  });
});

test('check mode finds that a label of a Project cannot change', async () => {
  const { call } = await stage();
  const { msg } = await call('k8s', { definition: project(await freshNamespace(), { labels: { a: 'b' } }), ...CHECK });
  expect(msg).toContain('try updating the namespace');
});

test.each(['3.11', '4.4', '4.20'])('check mode on %s predicts what oc_project and a deletion do', async (release) => {
  const { call, name } = await stage({ release });
  const args = { name, display_name: 'Shop', admin: 'ada' };
  expect((await call('oc_project', { ...args, ...CHECK })).msg).toContain(
    `created Namespace ${name}, created RoleBinding`,
  );
  expect((await namespaceOf(name)).status).toBe(404);
  await call('oc_project', args);
  expect(await call('oc_project', { ...args, ...CHECK })).toMatchObject({ changed: false });
  expect(await call('oc_project', { ...args, display_name: 'Store', ...CHECK })).toMatchObject({ changed: true });
  expect(await call('k8s', { definition: project(name), state: 'absent', ...CHECK })).toMatchObject({ changed: true });
  expect(await api('GET', `/api/v1/namespaces/${name}`)).toMatchObject({
    metadata: { annotations: { 'openshift.io/display-name': 'Shop' } },
    status: { phase: 'Active' },
  });
});
