import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cluster, rawApi, uniqueName } from '../support/cluster.ts';
import { scratch } from '../support/playshift.ts';
import { actions, configMap, deployment, FAIL, k8s, project, secret } from './project.ts';

const info = (kind, args, keywords = {}) => ({
  k8s_info: { kind, namespace: '{{ ns }}', ...args },
  register: 'found',
  ...keywords,
});
const holds = (...that) => ({ assert: { that } });
const reasons = ({ notPredicted }) => Object.fromEntries(notPredicted.map(({ task, reason }) => [task, reason]));

test('a first install reads back its namespace, kind and objects, and nothing is written', async () => {
  const { plan } = await project();
  const [ns, group] = [uniqueName(), `${uniqueName()}.example.com`];
  const schema = { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } };
  const definition = {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `widgets.${group}` },
    spec: {
      group,
      scope: 'Namespaced',
      names: { kind: 'Widget', plural: 'widgets' },
      versions: [{ name: 'v1', served: true, storage: true, schema }],
    },
  };
  const made = await plan(
    [
      { k8s: { kind: 'Namespace', name: ns } },
      k8s([definition, { apiVersion: `${group}/v1`, kind: 'Widget', metadata: { name: 'w' }, spec: { size: 1 } }]),
      k8s(deployment('web'), { wait: true, validate: { fail_on_error: true } }, { register: 'made' }),
      { k8s_scale: { kind: 'Deployment', namespace: ns, name: 'web', replicas: 3 } },
      k8s([configMap('a', { n: '1' }, { labels: { tier: 'x' } }), configMap('b'), configMap('gone')]),
      {
        k8s_json_patch: {
          kind: 'ConfigMap',
          namespace: ns,
          name: 'a',
          patch: [{ op: 'add', path: '/data/m', value: '2' }],
        },
      },
      k8s(configMap('gone'), { state: 'absent' }),
      info('ConfigMap', { label_selectors: ['tier=x'] }),
      holds(
        'made is changed',
        "found.resources | map(attribute='data') == [{'n': '1', 'm': '2'}]",
        `query('k8s', kind='ConfigMap', namespace=ns, field_selector='metadata.name!=a') | map(attribute='metadata.name') == ['b']`,
        `lookup('k8s', kind='Widget', api_version='${group}/v1', namespace=ns, resource_name='w').spec.size == 1`,
        "lookup('k8s', kind='Deployment', namespace=ns, resource_name='web').spec.strategy.type == 'RollingUpdate'",
      ),
    ],
    ['-e', `ns=${ns}`, '--exit-code'],
    10,
  );
  expect(made.notPredicted).toEqual([]);
  expect(actions(made)).toEqual([
    `create Namespace ${ns}`,
    `create CustomResourceDefinition widgets.${group}`,
    'create Widget w',
    'create Deployment web',
    'create ConfigMap a',
    'create ConfigMap b',
  ]);
  expect(made.changes[3]).toMatchObject({
    ...{ cluster: cluster().server, apiVersion: 'apps/v1', namespace: ns },
    place: expect.stringMatching(/site\.yml:\d+:\d+$/),
    diff: { before: {}, after: { spec: { replicas: 3 } } },
  });
  expect((await rawApi('GET', `/api/v1/namespaces/${ns}`)).status).toBe(404);
});

test('the net effect leaves out what is changed and changed back, and what a task only checks', async () => {
  const { plan, create, get } = await project();
  for (const name of ['back', 'edited', 'deleted', 'remade']) await create(configMap(name));
  const other = { key: 'other' };
  const made = await plan([
    k8s([configMap('back', other), configMap('back')]),
    k8s(configMap('edited', other), {}, { check_mode: false }),
    k8s(configMap('tried'), {}, { check_mode: true }),
    k8s([configMap('deleted'), configMap('remade')], { state: 'absent' }),
    k8s(configMap('remade', other), {}, { when: 'not ansible_check_mode' }),
    info('ConfigMap', { name: 'deleted' }),
    holds('found.resources == []'),
  ]);
  expect(actions(made).sort()).toEqual([
    'delete ConfigMap deleted',
    'update ConfigMap edited',
    'update ConfigMap remade',
  ]);
  expect(made.changes[0].diff).toEqual({ before: { data: { key: 'value' } }, after: { data: other } });
  expect((await get('ConfigMap', 'edited')).data).toEqual({ key: 'value' });
  expect((await plan([k8s(configMap('back'))], ['--exit-code'])).changes).toEqual([]);
});

test('waits end at once, commands do not run, and what needs either is listed', async () => {
  const { plan, cwd } = await project();
  const made = await plan({
    plays: [
      {
        hosts: 'localhost',
        gather_facts: false,
        vars: { token: '{{ out.stdout }}' },
        tasks: [
          k8s(deployment('web', {}, 1)),
          info('Deployment', { name: 'web', wait: true, wait_timeout: 900 }, { name: 'wait' }),
          info('Pod', {}, { name: 'until', until: 'found.resources != []', retries: 900, delay: 60 }),
          { name: 'pod', k8s_log: { namespace: '{{ ns }}', name: '{{ found.resources[0].metadata.name }}' } },
          { pause: { minutes: 60 } },
          { name: 'command', shell: 'touch ran', register: 'out', check_mode: false, notify: 'handler' },
          k8s(configMap('token', { token: '{{ token }}' }), {}, { name: 'needs' }),
          { name: 'leave', meta: 'end_play', when: 'out.rc != 0' },
          { name: 'file', k8s: { src: 'ran' } },
          { command: 'echo read', register: 'read', check_mode: false, changed_when: false },
          k8s(configMap('{{ read.stdout }}')),
        ],
        handlers: [k8s(configMap('notified'), {}, { name: 'handler' })],
      },
    ],
  });
  expect(actions(made)).toEqual(['create Deployment web', 'create ConfigMap read', 'create ConfigMap notified']);
  expect(Object.keys(reasons(made))).toEqual(['wait', 'until', 'pod', 'command', 'needs', 'leave', 'file']);
  expect(reasons(made).needs).toBe("it needs the result of 'command'");
  expect(readdirSync(cwd)).toEqual(['site.yml']);
});

test.each([
  ['a task that fails', FAIL, 'on purpose'],
  ['a misspelt variable', k8s(configMap('b', { key: '{{ mispelt }}' })), "'mispelt' is undefined"],
  ['an invalid edit of a planned object', k8s(deployment('web', {}, -1)), 'spec.replicas: Invalid value'],
])('%s fails the plan as it would the run', async (_name, task, message) => {
  const { plan } = await project();
  const made = await plan(
    [k8s(deployment('web')), { command: 'true' }, task, k8s(configMap('late'))],
    ['--exit-code'],
    2,
  );
  expect(actions(made)).toEqual(['create Deployment web']);
  expect(made.failures).toMatchObject([{ message: expect.stringContaining(message) }]);
});

test('a namespace that nothing creates fails the plan', async () => {
  const made = await (await project()).plan([k8s(configMap('a'), { namespace: 'nowhere' })], [], 2);
  expect(made.failures[0].message).toContain('"nowhere" not found');
});

test('later tasks read the files that earlier ones would write, and the disk stays as it is', async () => {
  const stale = JSON.stringify(configMap('stale'));
  const { start, exits, cwd } = await project({ 'old.json': stale, 'map.j2': JSON.stringify(configMap('{{ item }}')) });
  const temporary = scratch();
  const apply = (src) => ({ k8s: { namespace: '{{ ns }}', src } });
  const tasks = [
    { tempfile: { state: 'directory' }, register: 'folder' },
    { file: { path: 'build/deep', state: 'directory' } },
    { template: { src: 'map.j2', dest: '{{ folder.path }}/one.json' }, loop: ['one'] },
    { template: { src: 'map.j2', dest: 'build/deep/two.json' }, loop: ['two'] },
    { replace: { path: 'old.json', regexp: 'stale', replace: 'three' } },
    ...['{{ folder.path }}/one.json', 'old.json'].map(apply),
    { ...apply('{{ item }}'), with_fileglob: 'build/deep/*.json' },
    holds("lookup('password', 'kept') == lookup('file', 'kept')"),
    { file: { path: '{{ item }}', state: 'absent' }, loop: ['{{ folder.path }}', 'map.j2'] },
  ];
  const { stdout } = await exits(start('plan', tasks, ['--output', 'json'], { env: { TMPDIR: temporary } }));
  expect(actions(JSON.parse(stdout))).toEqual(['one', 'three', 'two'].map((name) => `create ConfigMap ${name}`));
  expect(JSON.parse(stdout).files).toContain(join(cwd, 'old.json'));
  expect([readdirSync(cwd), readdirSync(temporary)]).toEqual([['map.j2', 'old.json', 'site.yml'], []]);
  expect(readFileSync(join(cwd, 'old.json'), 'utf8')).toBe(stale);
  expect(existsSync(join(cwd, 'kept'))).toBe(false);
});

test.each(['text', 'json', 'markdown'])('%s shows no secret', async (output) => {
  const { start, exits, create } = await project();
  await create(secret('db', { password: 'old-password' }));
  await create(configMap('doomed', { key: 'once-in-a-vault' }));
  const tasks = [
    k8s(secret('db', { password: '{{ password }}' }), { apply: true }),
    k8s(configMap('url', { url: 'postgres://app:{{ password }}@db', note: '```\n| <b>' })),
    k8s(configMap('quiet', { key: 'not-for-logs' }), {}, { no_log: true }),
    k8s(configMap('quiet', { more: 'x' })),
    k8s(configMap('part', { key: 'hidden-field' }), { hidden_fields: ['data.key'] }),
    k8s(configMap('doomed'), { state: 'absent' }),
  ];
  const { all } = await exits(start('plan', tasks, ['--output', output, '-e', 'password=new-password']));
  for (const text of ['old-password', 'new-password', 'not-for-logs', 'hidden-field', 'once-in-a-vault']) {
    for (const form of [text, btoa(text)]) expect(all).not.toContain(form);
  }
  expect(all).toContain('postgres://app:********@db');
  if (output !== 'json') expect(all).toContain('Plan: 3 to create, 1 to update, 1 to delete.');
  if (output === 'markdown') expect(all).toContain('\n````diff\n');
});

test('with a stack it shows prunes, and what someone else has edited', async () => {
  const { run, plan, patch, names, stack } = await project();
  const kept = [k8s(configMap('a')), k8s(deployment('web'))];
  await run([...kept, k8s(configMap('b'))]);
  await patch('ConfigMap', 'a', { data: { key: 'edited', extra: 'x' } });
  const made = await plan(kept, ['--stack', stack, '--prune']);
  expect(actions(made)).toEqual(['update ConfigMap a', 'prune ConfigMap b']);
  const fields = ['data.key', 'data.extra'].map((path) => ({ path, by: ['someone'] }));
  expect(made.drift).toMatchObject([{ name: 'a', change: 'edited', fields }]);
  expect(await plan(kept, ['--stack', stack])).toMatchObject({ counts: { prune: 0 }, orphans: [{ name: 'b' }] });
  expect(await names()).toEqual(['a', 'b']);
});
