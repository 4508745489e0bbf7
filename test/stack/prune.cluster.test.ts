import { expect, test } from 'vitest';
import { api, eventually, rawApi, uniqueName } from '../support/cluster.ts';
import { playshift } from '../support/playshift.ts';
import { configMap, deployment, FAIL, k8s, project } from './project.ts';

const map = (name, keywords = {}) => k8s(configMap(name), {}, { name, ...keywords });
const spared = (output) =>
  Object.fromEntries(Array.from(output.matchAll(/spared \w+ (?:\S+\/)?(\S+): (.*)/g), ([, name, why]) => [name, why]));
const claim = {
  apiVersion: 'v1',
  kind: 'PersistentVolumeClaim',
  metadata: { name: 'data' },
  spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } },
};

test('orphans are listed, then pruned in reverse order, and carry no label', async () => {
  const { run, names, get, namespace } = await project();
  await run([map('a'), map('b'), k8s(deployment('web')), map('c')]);
  expect((await get('ConfigMap', 'a')).metadata.labels).toBeUndefined();
  expect(await run([map('a')])).toContain(`orphan Deployment ${namespace}/web`);
  expect(await run([map('a')], ['--prune', '--check'])).toContain(`would prune ConfigMap ${namespace}/b`);
  expect(await names()).toEqual(['a', 'b', 'c']);
  expect((await run([map('a')], ['--prune'])).match(/(?<=pruned .*\/)\w+/g)).toEqual(['c', 'web', 'b']);
  expect([await names(), await names('Deployment')]).toEqual([['a'], []]);
});

test('an unchanged run does not write the record', async () => {
  const { run, get } = await project();
  const tasks = [map('a'), map('b', { when: false }), { command: 'true' }];
  await run(tasks);
  const before = await get('Secret', 'playshift.app');
  await run(tasks, ['--prune']);
  expect(await get('Secret', 'playshift.app')).toEqual(before);
});

test('each safeguard spares its object and says why', async () => {
  const { run, start, exits, create, remove, patch, names, namespace } = await project();
  for (const name of ['before', 'remade']) await create(configMap(name));
  await run([
    k8s(configMap('remade'), { state: 'absent' }),
    ...['before', 'remade', 'replaced', 'read', 'looked-up', 'shared', 'kept', 'owner', 'plain', 'taken', 'typed'].map(
      (name) => map(name),
    ),
    k8s(claim),
  ]);
  await exits(start('run', [map('shared')], ['--stack', `${namespace}/other`]));
  await remove('ConfigMap', 'replaced');
  await create(configMap('replaced'));
  await patch('ConfigMap', 'kept', { metadata: { annotations: { 'playshift/keep': 'true' } } });
  await patch('ConfigMap', 'taken', { metadata: { annotations: { 'meta.helm.sh/release-name': 'web' } } });
  const { uid } = (await patch('ConfigMap', 'owner', {})).metadata;
  const tasks = [
    { k8s_info: { kind: 'ConfigMap', namespace, name: 'read' } },
    { k8s_info: { kind: 'ConfigMap', namespace } },
    { command: 'echo kubectl -n plain get configmap/typed' },
    { set_fact: { found: "{{ query('k8s', kind='ConfigMap', namespace=ns, resource_name='looked-up') }}" } },
    k8s(configMap('owned', {}, { ownerReferences: [{ apiVersion: 'v1', kind: 'ConfigMap', name: 'owner', uid }] })),
  ];
  expect(spared(await run(tasks, ['--prune']))).toEqual({
    before: 'it was there before the stack, and was not adopted',
    remade: 'it was there before the stack, and was not adopted',
    replaced: 'its UID has changed, so someone else made this one',
    read: 'this run read it by name',
    'looked-up': 'this run read it by name',
    shared: `the stack ${namespace}/other also states it`,
    typed: 'a command names it',
    taken: 'the Helm release web has taken it over',
    kept: 'it is annotated playshift/keep',
    owner: `ConfigMap ${namespace}/owned would go with it`,
    data: 'a PersistentVolumeClaim goes only with --prune-kind PersistentVolumeClaim',
  });
  expect(await names()).toEqual([
    'before',
    'kept',
    'looked-up',
    'owned',
    'owner',
    'read',
    'remade',
    'replaced',
    'shared',
    'taken',
    'typed',
  ]);
  await run([...tasks, map('before')], ['--adopt']);
  await run(tasks, ['--prune', '--prune-kind', 'pvc']);
  expect([await names('PersistentVolumeClaim'), (await names())[0]]).toEqual([[], 'kept']);
});

test('what a task did not get to state stays, through edits of that task, while its neighbours go', async () => {
  const { run, names } = await project({
    'part.yml': [map('included')],
    'tenant.yml': [k8s(configMap('{{ tenant }}'), {}, { when: "tenant != 'off' or on" })],
    'from.json': configMap('renamed'),
  });
  const playbook = (on) => ({
    plays: [
      {
        hosts: 'localhost',
        gather_facts: false,
        vars: { on },
        tasks: [
          map('skipped', { when: 'on', notify: 'handled' }),
          map('never', { when: false }),
          { name: `name ${on}`, k8s: { namespace: '{{ ns }}', src: 'from.json' }, when: 'on' },
          { include_tasks: 'part.yml', when: 'on' },
          k8s(
            configMap('item-{{ item.name }}'),
            {},
            { when: 'item.on', loop: [{ name: 'a', on }, ...(on ? [{ name: 'dropped', on }] : [])] },
          ),
          { include_tasks: 'tenant.yml', loop: on ? ['off', 'left'] : ['off'], loop_control: { loop_var: 'tenant' } },
          k8s(configMap('{{ "ignored" if on else undefined_name }}'), {}, { ignore_errors: true }),
          { block: [{ ...FAIL, when: 'not on' }, map('after-failure')], rescue: [{ debug: {} }] },
        ],
        handlers: [map('handled')],
      },
      { hosts: on ? 'localhost' : 'nobody', gather_facts: false, tasks: [map('no-hosts')] },
    ],
  });
  const stay = ['after-failure', 'handled', 'ignored', 'included', 'item-a', 'no-hosts', 'off', 'renamed', 'skipped'];
  await run(playbook(true));
  const why = spared(await run(playbook(false), ['--prune']));
  expect(why).toMatchObject({ skipped: "the task 'skipped' was skipped", handled: "the task 'handled' did not run" });
  expect(await names()).toEqual(stay);
  await run(playbook(false), ['--prune']);
  expect(await names()).toEqual(stay);
});

test("what another stack's killed run has written to stays", async () => {
  const { run, start, get, namespace } = await project();
  await run([map('a')]);
  const other = start(
    'run',
    [k8s(configMap('a', { key: 'theirs' })), { pause: { minutes: 9 } }],
    ['--stack', `${namespace}/other`],
  );
  await eventually(async () => expect((await get('ConfigMap', 'a')).data.key).toBe('theirs'));
  other.kill('SIGKILL');
  await other;
  expect(spared(await run([], ['--prune']))).toEqual({
    a: `an unfinished run of the stack ${namespace}/other has written to it`,
  });
});

test('nothing is pruned after part of a run', async () => {
  const { run, names } = await project();
  await run([map('a'), map('orphan')]);
  const a = map('a', { tags: 'a' });
  for (const [tasks, flags, reason, code] of [
    [[a], ['--tags', 'a'], 'tags left tasks out'],
    [[a], ['--skip-tags', 'b'], 'tags left tasks out'],
    [[a], ['--limit', 'localhost'], '--limit left hosts out'],
    [[a], ['--start-at-task', 'a'], '--start-at-task left tasks out'],
    [[a, { meta: 'end_host' }], [], 'meta: end_host ended the run early'],
    [[a, FAIL], [], 'the run failed', 2],
  ]) {
    expect(await run(tasks, ['--prune', ...flags], code)).toContain(`nothing is pruned, since ${reason}`);
  }
  expect(await names()).toEqual(['a', 'orphan']);
});

test('a hashed version stays for as long as anything names it', async () => {
  const { run, names, create, remove, manage } = await project();
  const hashed = (key) => [k8s(configMap('settings', { key }), { append_hash: true })];
  await run(hashed('1'));
  const [first] = await names();
  await create(deployment('user', { envFrom: [{ configMapRef: { name: first } }] }));
  expect(spared(await run(hashed('2'), ['--prune']))).toEqual({
    [first]: 'it is a hashed version that is still in use',
  });
  await run([...hashed('3'), k8s(deployment('own', { envFrom: [{ configMapRef: { name: first } }] }))], ['--prune']);
  expect(await names()).toHaveLength(2);
  await remove('Deployment', 'user');
  await eventually(async () => {
    const { items } = await api('GET', `/apis/apps/v1/replicasets?labelSelector=app%3Duser`);
    expect(items.filter((item) => JSON.stringify(item).includes(first))).toEqual([]);
  });
  await manage('destroy', ['--yes']);
  expect(await names()).toEqual([]);
});

test('destroy asks first, and spares what a prune would', async () => {
  const { run, manage, create, names } = await project();
  await create(configMap('before'));
  await run([map('before'), map('a'), k8s(claim)]);
  expect(await manage('destroy', [], 1)).toContain('Give --yes');
  expect(await manage('destroy', ['--check'])).toMatch(/would delete ConfigMap \S+\/a/);
  expect(await names()).toEqual(['a', 'before']);
  expect(Object.keys(spared(await manage('destroy', ['--yes'])))).toEqual(['before', 'data']);
  expect([await names(), await names('Secret'), await names('Lease')]).toEqual([['before'], [], []]);
  expect(await manage('show', [], 1)).toContain('There is no stack');
});

test("a stack makes its own namespace, and a namespace that holds someone else's object stays", async () => {
  const { start, exits } = await project();
  const [home, other] = [uniqueName(), uniqueName()];
  const tasks = [home, other].map((name) => ({ k8s: { kind: 'Namespace', name } }));
  await exits(start('run', tasks, ['--stack', `${home}/app`]));
  await api('POST', `/api/v1/namespaces/${other}/configmaps`, configMap('theirs'));
  const { all } = await exits(playshift(['stack', 'destroy', `${home}/app`, '--yes', '--prune-kind', 'Namespace']));
  expect(spared(all)).toEqual({ [other]: `ConfigMap ${other}/theirs would go with it` });
  expect((await rawApi('GET', `/api/v1/namespaces/${home}`)).body.status.phase).not.toBe('Active');
});

test.each([
  [['--prune'], '--prune needs --stack'],
  [['--stack', 'web'], 'A stack is named NAMESPACE/NAME'],
  [['--stack', 'a/b', '--prune-kind', 'Pod'], '--prune-kind takes Namespace'],
])('run %j is refused', async (flags, message) => {
  expect(await playshift(['run', 'site.yml', ...flags])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining(message),
  });
});
