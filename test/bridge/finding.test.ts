import { copyFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { declaredNames, mayDeclare } from '../../runner/actions/python/declared.ts';
import { programPath } from '../support/ansible.ts';
import { scratch } from '../support/playshift.ts';
import { play, project, run } from './support.ts';

vi.setConfig({ testTimeout: 60_000 });

/** An Ansible whose interpreter only records that it was started. */
function withTripwire(files) {
  const core = 'ansible/lib/python3/site-packages/ansible';
  const folder = project({
    ...files,
    'ansible/bin/python3': '#!/bin/sh\ntouch "$(dirname "$0")/../../started"\necho "ImportError: it is broken" >&2\n',
    'ansible/bin/ansible-playbook': '#!',
    [`${core}/release.py`]: '',
    [`${core}/modules/apt.py`]: '',
    [`${core}/config/ansible_builtin_runtime.yml`]:
      'plugin_routing: {modules: {far: {redirect: far.away.far}}, action: {old_apt: {redirect: ansible.builtin.apt}}}',
  });
  writeFileSync(join(folder, 'ansible/bin/ansible-playbook'), `#!${folder}/ansible/bin/python3\n`);
  return async (...flags) => ({
    ...(await run(folder, ['site.yml', ...flags], { PATH: `${folder}/ansible/bin:${process.env.PATH}` })),
    started: existsSync(join(folder, 'started')),
    folder,
  });
}

describe('no Python starts', () => {
  test.each([
    ['an action that Ansible redirects, as yum to dnf', 'ansible.builtin.old_apt: {name: a}'],
    ["a Windows command's free text", 'win_shell: echo hello'],
  ])('to load %s', async (_name, task) => {
    const files = { 'library/win_shell.py': 'from ansible.module_utils.basic import *', 'site.yml': play(task) };
    expect(await withTripwire(files)('--syntax-check')).toMatchObject({ exitCode: 0, started: false });
  });

  test('for what playshift has, programs, and plugins that are not reached', async () => {
    const done = await withTripwire({
      'data.yml': 'a: 1\n',
      'library/yedit.py': 'from ansible.module_utils.basic import *\n',
      'elsewhere/inline.sh': `#!/bin/sh\ncat <<'END'\n{"given": <<INCLUDE_ANSIBLE_MODULE_JSON_ARGS>>}\nEND\n`,
      'site.yml': play(
        'yedit: {src: data.yml, key: a, value: "{{ nothing | default(2) }}"}',
        '{json_script: {count: 1.0}, register: json}',
        '{pairs_script: {words: a b}, register: pairs, check_mode: true}',
        '{inline: {n: 1}, register: inline}',
        '{acme.tools.pong: , register: redirected}',
        '{apt: {name: "{{ 1 | same }}"}, when: false}',
        `assert: {that: [json.float == 1, pairs.words == 'a b', pairs.check == 'True', inline.given.n == 1, redirected.ping == 'pong']}`,
      ),
    })('-M', 'elsewhere');
    expect(done, done.all).toMatchObject({ exitCode: 0, started: false });
    expect(readFileSync(join(done.folder, 'data.yml'), 'utf8')).toBe('a: 2\n');
  });

  test.each([
    ['prise:', 4, "couldn't resolve module/action 'prise'. Did you mean 'price'?"],
    ['acme.tools.stomp:', 4, "Did you mean 'acme.tools.stamp'?"],
    ['acme.tools.gone:', 4, 'acme.tools.gone has been removed. Use stamp.'],
    ['acme.tools.moved:', 4, 'It is redirected to acme.tools.lost, which acme.tools does not have.'],
    ['far:', 4, 'ansible-galaxy collection install far.away'],
    ['debug: {msg: "{{ 1 | nonesuch }}"}', 2, "No filter named 'nonesuch'."],
    ['debug: {msg: "{{ 1 | far.away.thing }}"}', 2, 'ansible-galaxy collection install far.away'],
  ])('to refuse %s', async (task, exitCode, message) => {
    const done = await withTripwire({ 'site.yml': play(task) })();
    expect(done.all).toContain(message);
    expect(done).toMatchObject({ exitCode, started: false });
  });
});

test('Python starts ahead of a task that pipes into an own filter', async () => {
  const waiting = 'wait_for: {path: "{{ playbook_dir }}/started", timeout: 20}';
  const done = await withTripwire({ 'site.yml': play(waiting, 'debug: {msg: "{{ 1 | same }}"}') })();
  expect(done.all).toMatch(/could not load Ansible: ImportError[\s\S]*ok=1/);
});

test('an Ansible that cannot be loaded fails the task with the cause', async () => {
  const done = await withTripwire({ 'site.yml': play('apt:') })();
  expect(done.all).toContain('could not load Ansible: ImportError: it is broken');
  expect(done).toMatchObject({ exitCode: 2, started: true });
});

describe('with no Ansible', () => {
  test.each([
    ['library/own.py', 'own:', 4, "The module 'own' is written in Python"],
    ['unused', 'apt:', 4, "couldn't resolve module/action 'apt'"],
    ['lookup_plugins/own.py', `debug: {msg: "{{ lookup('own') }}"}`, 2, "The lookup plugin 'own' is written in Python"],
    ['filter_plugins/own.py', 'debug: {msg: "{{ 1 | own }}"}', 2, "The filter plugin 'own' is written in Python"],
  ])('%s and %s say what to install', async (file, task, exitCode, message) => {
    const folder = scratch({ [file]: 'def filters(self): return {"own": str}', 'site.yml': `- ${task}\n` });
    const done = await run(folder, ['site.yml'], { PATH: folder });
    expect(done.all).toContain(message);
    expect(done.all).toContain('pip install ansible-core');
    expect(done.exitCode).toBe(exitCode);
  });

  test('a binary module is run on its arguments file', async () => {
    const folder = scratch({
      'library/.keep': '',
      'site.yml': '- {cat: {word: hello}, register: echoed}\n- assert: {that: echoed.word == "hello"}\n',
    });
    copyFileSync(programPath('cat'), join(folder, 'library/cat'));
    const done = await run(folder, ['site.yml'], { PATH: folder });
    expect(done.exitCode, done.all).toBe(0);
  });
});

test.each([
  ['return {"a": f, \'b\': g}', ['a', 'b'], false],
  ['return dict(a=f,\n            b=g)', ['a', 'b'], false],
  ['"""Gives {"x": y}."""\n        return {"a": f}', ['a'], false],
  ['return TABLE', ['default'], true],
  ['return {"a": f, **MORE}', ['a'], true],
])('the names of a filter file with %s', (body, names, isOpen) => {
  const text = `TABLE = {"default": 1}\nclass FilterModule:\n    def filters(self):\n        ${body}\n`;
  const file = join(scratch({ 'f.py': text }), 'f.py');
  expect(declaredNames(file)).toEqual(names);
  expect(mayDeclare(file, 'other')).toBe(isOpen);
});
