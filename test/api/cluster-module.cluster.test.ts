import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { defineClusterModule } from '../../modules/custom/define-cluster.ts';
import { changeSetOf } from '../../modules/kubernetes/client/change-set.ts';
import { runModule } from '../../modules/sdk/run.ts';
import { Session } from '../../modules/sdk/session.ts';
import { toJson } from '../../modules/values/json.ts';
import { runPlaybook } from '../../runner/execute/run.ts';
import { api, freshNamespace, rawApi } from '../support/cluster.ts';
import { playshift, scratch } from '../support/playshift.ts';

const SOURCE = `import { defineClusterModule, ModuleFailure } from 'playshift';

export default defineClusterModule({
  schema: {
    title: 'tenant',
    description: 'Keeps a tenant.',
    properties: { namespace: { type: 'string' }, password: { type: 'string' }, fail: { type: 'boolean' } },
    required: ['namespace'],
  },
  async run({ namespace, password, fail }, { cluster }) {
    const name = { apiVersion: 'v1', kind: 'Secret', namespace, name: 'tenant' };
    if (!password) return { deleted: await cluster.delete(name) };
    await cluster.apply({ apiVersion: 'v1', kind: 'Secret', metadata: { namespace, name: 'tenant' }, stringData: { password } });
    if (fail) throw new ModuleFailure('stopped halfway', { step: 2 });
    if (await cluster.get(name)) await cluster.patch(name, { metadata: { labels: { tenant: 'yes' } } });
    await cluster.wait(name, { until: (secret) => secret.metadata.labels?.tenant === 'yes' });
    return { count: (await cluster.list({ ...name, labelSelector: 'tenant' })).length };
  },
});
`;

async function project() {
  const namespace = await freshNamespace();
  const cwd = scratch({
    'tenant.ts': SOURCE,
    'site.yml': `- tenant: {namespace: ${namespace}, password: "{{ password | default(omit) }}", fail: "{{ fail | default(omit) }}", host: "{{ server | default(omit) }}"}`,
    'wrong.yml': '- tenant: {namespace: a, pasword: b, context: c}',
  });
  expect((await playshift(['build', 'tenant.ts'], { cwd })).all).toBe('Built library/tenant');
  return { cwd, namespace, path: `/api/v1/namespaces/${namespace}/secrets/tenant` };
}

test('a built module has check mode, masked diffs, changed and the guard, with no code for them', async () => {
  const { cwd, path } = await project();
  const run = async (...flags) => (await playshift(['run', 'site.yml', '-v', '--diff', ...flags], { cwd })).all;
  const checked = await run('--check', '-e', 'password=canary');
  expect(checked).toMatch(/\+ +"password": "\*{8}[\s\S]*changed=1/);
  expect(checked).not.toMatch(/canary|Y2FuYXJ5/);
  expect((await rawApi('GET', path)).status).toBe(404);
  expect(await run('-e', 'password=canary fail=true')).toMatch(/"changed": true, "msg": "stopped halfway", "step": 2/);
  expect(await run('-e', 'password=canary')).toMatch(/"changed": true, "count": 1/);
  expect(await run('-e', 'password=canary')).toMatch(/"changed": false, "count": 1/);
  const env = { PLAYSHIFT_SANDBOX_LOOPBACK: '0' };
  expect((await playshift(['run', 'site.yml', '-e', 'server=https://127.0.0.1:1'], { cwd, env })).all).toContain(
    'confined to the sandbox',
  );
  expect(await run()).toMatch(/"changed": true, "deleted": true/);
});

test("its writes are entries of the run's change set, and it also runs as a program", async () => {
  const { cwd, namespace, path } = await project();
  const [session, verbs] = [new Session(), []];
  changeSetOf(session).follow({ changed: ({ verb }) => void verbs.push(verb) });
  await runPlaybook({ playbooks: ['site.yml'], cwd, session, extraVars: ['password=one'] });
  expect(verbs).toEqual(['create', 'update']);
  const { stdout } = await execa(join(cwd, 'library/tenant'), {
    input: JSON.stringify({ namespace, password: 'two' }),
  });
  expect(JSON.parse(stdout)).toMatchObject({ changed: true, count: 1 });
  expect((await api('GET', path)).data).toEqual({ password: btoa('two') });
});

test('apply takes a large integer and a date', async () => {
  const namespace = await freshNamespace();
  const spec = { acquireTime: undefined, holderIdentity: new Date(0), leaseDurationSeconds: 5n };
  const lease = { apiVersion: 'coordination.k8s.io/v1', kind: 'Lease', metadata: { namespace, name: 'one' }, spec };
  const module = defineClusterModule({ schema: { title: 'lease' }, run: (_, { cluster }) => cluster.apply(lease) });
  const call = {
    name: 'lease',
    env: process.env,
    cwd: '/',
    signal: new AbortController().signal,
    session: new Session(),
  };
  expect(toJson(await runModule(module, new Map(), call))).toMatchObject({
    changed: true,
    spec: { holderIdentity: '1970-01-01T00:00:00.000Z', leaseDurationSeconds: 5 },
  });
  await call.session.close();
});

test('check and doc know it, and it carries the notices of what it bundles', async () => {
  const { cwd } = await project();
  expect((await playshift(['check', 'wrong.yml'], { cwd })).stdout).toMatch(/no argument 'pasword'.*\n\n1 error/);
  expect((await playshift(['doc', 'tenant'], { cwd })).stdout).toMatch(
    /Keeps a tenant[\s\S]*password[\s\S]*kubeconfig/,
  );
  expect((await playshift(['doc'], { cwd })).stdout).toMatch(/tenant +Keeps a tenant/);
  expect(readFileSync(join(cwd, 'library/tenant'), 'utf8')).toMatch(/^ajv \(MIT\)\n\nThe MIT License/m);
});

test('a plan predicts it in full, and an undo takes it back in full', async () => {
  const { cwd, namespace, path } = await project();
  const say = async (...words) => (await playshift(words, { cwd })).all;
  const stack = `${namespace}/web`;
  const plan = JSON.parse(await say('plan', 'site.yml', '-e', 'password=one', '--output', 'json'));
  expect(plan).toMatchObject({ changes: [{ action: 'create', kind: 'Secret' }], notPredicted: [] });
  await say('run', 'site.yml', '-e', 'password=one', '--stack', stack);
  expect((await rawApi('GET', path)).status).toBe(200);
  expect(await say('stack', 'undo', stack)).not.toContain('cannot go back');
  expect((await rawApi('GET', path)).status).toBe(404);
});
