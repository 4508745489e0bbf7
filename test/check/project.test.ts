import { expect, test } from 'vitest';
import { playshift, scratch } from '../support/playshift.ts';
import { findings, report } from './support.ts';

test('a variable that nothing defines is named once, though a manifest has a key like it', async () => {
  const files = {
    'main.yml': '- {debug: {msg: {replcas: "{{ replcas }}"}}, vars: {replicas: 1}}\n- debug: {var: replcas}',
    'files/a.yml': 'apiVersion: v1\nreplcas: 1',
  };
  expect(await findings(files)).toEqual([
    expect.stringMatching(
      /^main.yml:1:27 warning Nothing in the project defines the variable 'replcas'. Did you mean 'replicas'/,
    ),
  ]);
});

test.each([
  [{ 'group_vars/all.yml': 'it: 1' }, ''],
  [{ 'inventory/hosts': 'a it=1' }, ''],
  [{ 'tasks/other.yml': '- {command: ls, register: it}' }, ''],
  [{}, '- set_fact: it=1'],
  [{}, '- {command: ls, register: it}'],
  [{}, '- {debug: , loop: [1], loop_control: {loop_var: it}}'],
  [{}, '- assert: {that: it is defined}'],
  [{}, '- debug: {msg: "{% for a, b in [] %}{{ a }}{{ b }}{% endfor %}{{ it.x | default(omit) }}{{ ansible_user }}"}'],
])('a variable counts as defined by %j %s', async (files, before) => {
  expect(await findings({ ...files, 'main.yml': `${before}\n- debug: {msg: "{{ it }}"}` })).toEqual([]);
});

test('a file with a very long word, or much blank space, is searched for definitions like any other', async () => {
  const blob = `blob: ${'0f'.repeat(500_000)}\ngap: a${' '.repeat(1_000_000)}b\nit: 1`;
  expect(await findings({ 'files/blob.yml': blob, 'main.yml': '- debug: {msg: "{{ it }}"}' })).toEqual([]);
});

const conditional = (condition) => ({
  'main.yml': `- {command: ls, register: out}\n- debug:\n  vars: {text: abc, flag: true, later: "{{ flag }}"}\n  when: ${condition}`,
});

test.each([
  ['text', 'str'],
  ['out', 'dict'],
  ['out.stdout', 'str'],
  ['text | length', 'int'],
  ['flag and out.stdout_lines', 'list'],
  ["other | default('')", 'str'],
  ['1', 'int'],
])('the condition %s is no boolean', async (condition, type) => {
  expect(await findings(conditional(condition))).toEqual([
    expect.stringMatching(`^main.yml:4:9 warning This condition gives ${type}, .*--ansible-version 2.18`),
  ]);
  expect(await findings(conditional(condition), 'main.yml', { settings: { ansibleVersion: '2.18' } })).toEqual([]);
});

test.each([
  'flag',
  'later',
  'not text',
  'text | length > 0',
  'text | bool',
  'out is changed',
  'other | default(false)',
])('the condition %s is fine', async (condition) => expect(await findings(conditional(condition))).toEqual([]));

test('tasks on other hosts are counted as needing wrap', async () => {
  const tasks = '[{command: ls}, {debug: }, {command: ls, delegate_to: localhost}]';
  const plays = ['hosts: bastion', 'hosts: localhost', 'hosts: all, connection: local'];
  const files = {
    'main.yml': plays.map((play) => `- {${play}, tasks: ${tasks}}`).join('\n'),
    hosts: 'bastion ansible_connection=local',
  };
  expect((await report(files)).tasks).toMatchObject({ total: 9, native: 8, wrap: 1 });
  expect((await report(files, 'main.yml', { inventory: ['hosts'] })).tasks).toMatchObject({ native: 9, wrap: 0 });
});

test('a missing dependency is reported, and the role is still checked', async () => {
  const files = {
    'roles/a/meta/main.yml': 'dependencies: [gone, someone.galaxy]',
    'roles/a/tasks/main.yml': '- k8s_inof:',
  };
  expect(await findings(files, '.')).toEqual([
    expect.stringMatching(/^roles\/a\/meta\/main.yml:1:16 error the role 'gone' was not found/),
    expect.stringMatching(/^roles\/a\/meta\/main.yml:1:22 warning the role 'someone.galaxy' was not found/),
    expect.stringMatching(/^roles\/a\/tasks\/main.yml:1:3 error .*k8s_inof/),
  ]);
});

test.each([
  ['acme.absent.thing', 'warning'],
  ['kubernetes.cor.k8s', 'error'],
  ['kubernetes.core.k8s_inof', 'error'],
])('the unknown module %s is a matter for a %s', async (name, severity) => {
  expect((await report({ 'main.yml': `- ${name}:` })).findings).toMatchObject([{ severity }]);
});

test("a collection's checkout provides its own roles, playbooks and modules", async () => {
  const files = {
    'galaxy.yml': 'namespace: acme\nname: shop\n',
    'plugins/modules/stock': '#!/bin/sh\n# WANT_JSON',
    'playbooks/site.yml': '- import_playbook: acme.shop.web',
    'playbooks/web.yml': '- {hosts: localhost, roles: [acme.shop.web]}',
    'roles/web/tasks/main.yml': '- acme.shop.stock:\n- stock:\n- acme.shop.stok:',
    'roles/web/tasks/manifest.yml': 'kind: {{ kind }}',
  };
  expect(await findings(files, '.')).toEqual([
    expect.stringMatching(/^roles\/web\/tasks\/main.yml:3:3 error .*Did you mean 'acme.shop.stock'/),
  ]);
});

test("the Helm modules' arguments are checked", async () => {
  expect(
    await findings({ 'main.yml': '- kubernetes.core.helm: {name: a, namespace: b, chart_reff: c}' }),
  ).toContainEqual(expect.stringMatching(/error .*has no argument 'chart_reff'. Did you mean 'chart_ref'/));
});

test('SARIF and GitHub annotations carry each place, and text stays text', async () => {
  const cwd = scratch({ 'a b,c.yml': '- k8s: {kind: A, "x%\\n::y": 1}' });
  const printed = async (format) => (await playshift(['check', 'a b,c.yml', '--format', format], { cwd })).stdout;
  expect((await printed('github')).split('\n')[0]).toBe(
    "::error file=a b%2Cc.yml,line=1,col=18::k8s has no argument 'x%25%0A::y'.",
  );
  const { version, runs } = JSON.parse(await printed('sarif'));
  const physicalLocation = { artifactLocation: { uri: 'a%20b%2Cc.yml' }, region: { startLine: 1, startColumn: 18 } };
  expect([version, runs[0].results]).toMatchObject(['2.1.0', [{ level: 'error', locations: [{ physicalLocation }] }]]);
});
