import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { api, eventually } from '../support/cluster.ts';
import { needPrograms } from '../support/programs.ts';
import {
  ANNOTATION,
  API_VERSION,
  configMap,
  defineKind,
  GROUP,
  NAME,
  NAMESPACE,
  newNamespace,
  note,
  project,
} from './harness.ts';

const failIf = (when, msg = 'asked to fail') => ({ name: 'Give up', fail: { msg }, when });

test('a role gets its variables, environment and folder, with the templating of 2.18', async () => {
  const seen = `{'sum': some_text, 'meta': ansible_operator_meta, 'word': lookup('env', 'WORD'), 'minor': ansible_version.minor,
    'verbosity': ansible_verbosity, 'folder': playbook_dir, 'facts': ansible_facts != {}, 'extra': extra, 'size': size,
    'python': ansible_python_interpreter, 'forks': ansible_forks, 'hosts': groups.all}`;
  const app = await project([note(seen), { fail: {}, tags: ['unwanted'] }], {
    files: { 'ansible.cfg': '[defaults]\nforks=9' },
  });
  const early = await app.create({ someText: 'sum {{ 6 * 7 }}', size: 1 });
  app.start(['--ansible-args', '\'--skip-tags unwanted -e "extra=yes size=0"\''], {
    WORD: 'jam',
    VIRTUAL_ENV: '/venv',
  });
  await early.reaches('Successful');
  expect(early.runs()).toEqual([
    {
      sum: 'sum 42',
      meta: { name: early.name, namespace: app.namespace },
      word: 'jam',
      minor: 18,
      verbosity: 2,
      folder: expect.stringContaining(early.name),
      facts: false,
      extra: 'yes',
      size: 1,
      python: '/venv/bin/python3',
      forks: 5,
      hosts: ['localhost'],
    },
  ]);
  const loud = await app.create({ someText: '', size: 1 }, { annotations: { [`${ANNOTATION}verbosity`]: '4' } });
  expect(await loud.ran()).toMatchObject({ verbosity: 4 });
});

test('facts are gathered by default, ANSIBLE_INVENTORY is read, and markUnsafe leaves a text alone', async () => {
  const app = await project([note('[someText, ansible_facts != {}, shade]')], {
    watch: { markUnsafe: true, snakeCaseParameters: false, role: 'a.b.front' },
    files: {
      hosts: 'localhost ansible_connection=local shade=teal',
      'mine/ansible_collections/a/b/roles/front/tasks/main.yml': '- import_role: {name: "{{ inner }}"}',
    },
  });
  app.start(['--ansible-collections-path=mine'], { ANSIBLE_GATHERING: undefined, ANSIBLE_INVENTORY: 'hosts' });
  expect(await (await app.create({ someText: '{{ 6 * 7 }}', inner: 'app' })).ran()).toEqual([
    '{{ 6 * 7 }}',
    true,
    'teal',
  ]);
});

test("the status follows a run, keeps the role's own, and says which task failed", async () => {
  const own = { api_version: API_VERSION, kind: 'Widget', name: NAME, namespace: NAMESPACE };
  const app = await project([
    note(),
    {
      k8s_status: {
        ...own,
        status: { shade: 'teal' },
        conditions: [{ type: 'Painted', status: 'True', reason: 'Dry' }],
      },
    },
    { fail: {}, ignore_errors: true },
    { block: [{ fail: {} }], rescue: [{ debug: {} }] },
    { block: [failIf('broken')], always: [{ ...failIf('broken'), name: 'Say nothing', no_log: true }] },
  ]);
  app.start();
  const widget = await app.create({ broken: false }, { held: true });
  await widget.ran();
  expect(await widget.conditions()).toEqual({
    Running: {
      type: 'Running',
      status: 'True',
      reason: 'Running',
      message: 'Running reconciliation',
      lastTransitionTime: expect.any(String),
    },
  });
  widget.release();
  const completion = expect.stringMatching(/^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{6}\+00:00$/);
  expect(await widget.reaches('Successful')).toMatchObject({
    Running: { reason: 'Successful', ansibleResult: { ok: 4, changed: 1, skipped: 2, failures: 0, completion } },
    Failure: { status: 'False' },
    Painted: { reason: 'Dry' },
  });
  expect((await widget.patch({ spec: { broken: true } })).status.shade).toBe('teal');
  expect((await widget.reaches('Failure')).Failure).toMatchObject({
    message: 'asked to fail\nunknown playbook failure',
    ansibleResult: { failures: 2 },
    failedTasks: [
      { name: 'app : Give up', path: expect.stringMatching(/main\.yml:\d+:\d+$/) },
      { name: 'app : Say nothing' },
    ],
  });
  await widget.ran(4);
  await widget.patch({ spec: { broken: false } });
  expect((await widget.reaches('Successful')).Failure).not.toHaveProperty('failedTasks');
});

test('a playbook that breaks after the start is a failure, with its place', async () => {
  const app = await project([], { watch: { playbook: 'site.yml' }, files: { 'site.yml': '- hosts: localhost\n' } });
  await app.start().logged('Watching resource');
  writeFileSync(join(app.folder, 'site.yml'), '- hosts: [');
  expect((await (await app.create()).reaches('Failure')).Failure.message).toMatch(/site\.yml:\d+:\d+: invalid YAML/);
});

test('only a new generation is a reason to run, and edits during a run make one more', async () => {
  const app = await project([note('size | default(0)')]);
  const other = await newNamespace();
  app.start([], { WATCH_NAMESPACE: ` ${other} , ${app.namespace}` });
  const unwatched = await app.create({}, { namespace: await newNamespace() });
  const widget = await app.create({ size: 1 });
  await widget.reaches('Successful');
  await widget.patch({ metadata: { labels: { a: 'b' }, annotations: { c: 'd' } } });
  await widget.patch({ status: { e: 'f' } }, '/status');
  await app.settle();
  expect(widget.runs()).toEqual([1]);
  widget.hold();
  await widget.patch({ spec: { size: 2 } });
  await widget.ran(2);
  for (const size of [3, 4, 5]) await widget.patch({ spec: { size } });
  await app.settle();
  widget.release();
  await widget.ran(3);
  await app.settle();
  await app.settle({ namespace: other });
  expect([widget.runs(), unwatched.runs()]).toEqual([[1, 2, 5], []]);
});

test("a selector filters the resource's own events, and annotations count if asked", async () => {
  const watch = { selector: { matchLabels: { tier: 'gold' } }, watchAnnotationsChanges: true };
  const app = await project([note(), { k8s: { definition: configMap(NAME) } }], { watch });
  app.start();
  const labels = { tier: 'gold' };
  const [passed, chosen] = [await app.create(), await app.create({}, { labels })];
  await chosen.reaches('Successful');
  await chosen.patch({ metadata: { annotations: { a: 'b' } } });
  await chosen.ran(2);
  await chosen.patch({ metadata: { labels: null } });
  await app.object('configmaps', chosen.name).returns();
  expect([passed.runs(), await passed.conditions()]).toEqual([[], {}]);
});

test('a kind without generations runs on every edit but its own', async () => {
  const selector = { matchLabels: { watched: 'yes' } };
  const watch = {
    group: '',
    kind: 'ConfigMap',
    manageStatus: false,
    selector,
    finalizer: { name: `${GROUP}/f`, vars: { a: 1 } },
  };
  const stamp = configMap(NAME, { stamp: '{{ 999999999 | random }}x' });
  const app = await project([{ k8s: { definition: stamp } }, note('__configmap.data.shade')], { watch });
  const operator = app.start(['--max-concurrent-reconciles=1']);
  const create = (name) =>
    api('POST', `/api/v1/namespaces/${app.namespace}/configmaps`, {
      metadata: { name, labels: selector.matchLabels },
      data: { shade: 'red' },
    });
  await create('one');
  await operator.logged('Reconciled');
  await app.object('configmaps', 'one').patch({ data: { shade: 'blue' } });
  await operator.logged('Reconciled', 2);
  await create('two');
  await app.journalOf('two').ran();
  expect(app.journalOf('one').runs()).toEqual(['red', 'blue']);
});

test('without manageStatus there is no status, and a kind without the subresource still runs', async () => {
  await defineKind('Bare', { status: false });
  const watches = [{ group: GROUP, version: 'v1', kind: 'Bare', role: 'app' }];
  const app = await project([note()], { watch: { manageStatus: false }, watches });
  const operator = app.start();
  const resources = [await app.create(), await app.create({}, { kind: 'Bare' })];
  await operator.logged('Reconciled', 2);
  for (const resource of resources) expect([resource.runs().length, await resource.conditions()]).toEqual([1, {}]);
  expect(operator.stderr.match(/no status subresource/g)).toHaveLength(1);
});

test('the annotation beats the period of the watch, and requeue_after beats both', async () => {
  const app = await project([{ requeue_after: { time: '{{ again }}' }, when: 'again is defined' }, note()], {
    watch: { reconcilePeriod: '300ms' },
  });
  app.start(['--reconcile-period=1h']);
  const period = (text) => ({ annotations: { [`${ANNOTATION}reconcile-period`]: text } });
  const once = [await app.create({}, period('0')), await app.create({ again: '1h' })];
  const [broken, badTime] = [await app.create({}, period('soon')), await app.create({ again: '5' })];
  expect((await broken.reaches('Failure')).Failure.message).toMatch(/^Unable to parse reconcile period annotation/);
  expect((await badTime.reaches('Failure')).Failure.message).toMatch(/^invalid time input/);
  for (const resource of [broken, badTime]) await resource.delete();
  for (const resource of once) await resource.reaches('Successful');
  const again = [await app.create(), await app.create({ again: '1s' }, period('1h'))];
  for (const resource of again) await resource.ran(2);
  expect([...once, broken].map((resource) => resource.runs().length)).toEqual([1, 1, 0]);
});

test('a finalizer is added first, kept while its run fails, and alone removed', async () => {
  const [name, other] = [`${GROUP}/sweep`, `${GROUP}/other`];
  const app = await project([note(`[phase, _operator_playshift_test_widget.metadata.finalizers]`)], {
    watch: { vars: { phase: 'living' }, finalizer: { name, role: 'sweep', vars: { phase: 'leaving' } } },
    files: { 'roles/sweep/tasks/main.yml': JSON.stringify([note("['sweep', phase]"), failIf('broken')]) },
  });
  const terminated = await app.create({}, { finalizers: [other] });
  await terminated.delete();
  app.start();
  const widget = await app.create({ broken: true }, { finalizers: [other], held: true });
  expect(await widget.ran()).toEqual(['living', [other, name]]);
  await widget.delete();
  widget.release();
  expect(await widget.ran(3)).toEqual(['sweep', 'leaving']);
  expect((await widget.patch({ spec: { broken: false } })).metadata.finalizers).toEqual([other, name]);
  await eventually(async () => expect((await widget.get()).metadata.finalizers).toEqual([other]));
  expect(terminated.runs()).toEqual([]);
});

test("a resource's folder lasts as long as it does, and nothing else stays on disk", async () => {
  const app = await project([note("(playbook_dir ~ '/kept') is exists"), { copy: { dest: './kept', content: 'x' } }]);
  const operator = app.start();
  const widget = await app.create({ size: 1 });
  await widget.reaches('Successful');
  await widget.patch({ spec: { size: 2 } });
  await widget.ran(2);
  expect(widget.runs()).toEqual([false, true]);
  await widget.delete();
  const files = () => readdirSync(app.temporary, { recursive: true }).map((path) => path.replace(/^[^/]*\/?/, ''));
  await eventually(() => expect(files().sort()).toEqual(['', 'hosts', 'main.json']));
  expect([await operator.stop('SIGINT'), files()]).toEqual([0, []]);
});

test('the output has banners, debug messages, items, failures and the recap, and more on request', async () => {
  const app = await project([
    { name: 'Quiet', set_fact: { a: 1 } },
    { name: 'Plain', ping: {} },
    { debug: { msg: 'for people' } },
    { ping: {}, loop: ['first item'] },
    { fail: { msg: 'nobody minds' }, ignore_errors: true },
  ]);
  const operator = app.start();
  const widget = await app.create();
  expect(await operator.logged('Reconciled')).toMatchObject({
    level: 'info',
    ts: expect.stringMatching(/^\d{4}-.*:\d\dZ$/),
    logger: 'reconciler',
    job: expect.stringMatching(/^\d+$/),
    name: widget.name,
    namespace: app.namespace,
  });
  await eventually(() =>
    expect(operator.stdout).toMatch(/TASK \[app : Plain\].*for people.*first item.*nobody minds.*PLAY RECAP/s),
  );
  expect(operator.stdout).not.toMatch(/Quiet|pong/);
  await app.create({}, { annotations: { [`${ANNOTATION}verbosity`]: '1' } });
  await eventually(() => expect(operator.stdout).toMatch(/Quiet.*pong/s));
  await operator.stop();

  const silent = app.start(['--ansible-log-events=Nothing', '--zap-log-level=error'], { ANSIBLE_DEBUG_LOGS: 'true' });
  await eventually(() => expect(silent.stdout).toMatch(/Ansible Debug Result.*Quiet.*pong/s));
  expect([silent.stdout.split('Ansible Debug Result')[0].includes('TASK'), silent.stderr]).toEqual([false, '']);
});

test('no data of a Secret reaches the output or a condition, however the run came by it', async (context) => {
  needPrograms(context, 'kubectl');
  const texts = ['watched-by-the-operator', 'read-by-a-module', 'read-by-kubectl', 'given-in-the-spec'];
  const app = await project(
    [
      { k8s_info: { kind: 'Secret', name: 's1', namespace: NAMESPACE }, register: 'found' },
      { command: `kubectl get secret s2 -n ${NAMESPACE} -o jsonpath={.data.key}`, register: 'got' },
      {
        k8s: {
          definition: {
            apiVersion: 'v1',
            kind: 'Secret',
            metadata: { name: 's3', namespace: NAMESPACE },
            stringData: { key: '{{ word }}' },
          },
        },
      },
      { debug: { var: 'found' } },
      { debug: { var: 'word' } },
      { debug: { msg: 'is {{ item | b64decode }}' }, loop: ['{{ found.resources[0].data.key }}', '{{ got.stdout }}'] },
      { fail: { msg: 'bad {{ found.resources[0].data.key | b64decode }} {{ got.stdout }}' } },
    ],
    {
      watches: [{ version: 'v1', kind: 'Secret', role: 'leak', manageStatus: false }],
      files: {
        'roles/leak/tasks/main.yml':
          '- debug: {var: __secret}\n- debug: {msg: "has {{ __secret.data.key | b64decode }}"}',
      },
    },
  );
  for (const [index, key] of texts.entries()) {
    await api('POST', `/api/v1/namespaces/${app.namespace}/secrets`, {
      metadata: { name: `s${index}` },
      stringData: { key },
    });
  }
  const operator = app.start(['--ansible-log-events=everything'], { ANSIBLE_DEBUG_LOGS: 'true' });
  const { Failure } = await (await app.create({ word: texts[3] })).reaches('Failure');
  await operator.logged('Reconciled', 4);
  await operator.stop();
  expect([Failure.message, operator.stdout]).toEqual([
    'bad ******** ********',
    expect.stringContaining('has ********'),
  ]);
  for (const text of texts.flatMap((plain) => [plain, btoa(plain)]))
    expect(operator.stdout + operator.stderr).not.toContain(text);
});
