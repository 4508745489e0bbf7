import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { requirePrograms } from '../support/ansible.ts';
import { playshift, ROOT, scratch } from '../support/playshift.ts';
import { findings as everyFinding } from './support.ts';

/** These snippets leave their variables undefined. */
const findings = async (...given) =>
  (await everyFinding(...given)).filter((line) => !line.includes('defines the variable'));

test.each([
  ['- k8s_inof: {}', /^main.yml:1:3 error .*Did you mean 'k8s_info'/],
  ['- k8s: {kind: A, namespce: b}', /^main.yml:1:18 error k8s has no argument 'namespce'. Did you mean 'namespace'/],
  ['- k8s: {kind: A, state: presnt}', /^main.yml:1:25 error value of state must be one of.*Did you mean 'present'/],
  ['- k8s: {kind: A, wait: maybe}', /^main.yml:1:24 error .*'wait'.*bool/],
  ['- k8s: {kind: A, wait_condition: {tpye: Ready}}', /error wait_condition has no argument 'tpye'/],
  ['- oc_scale: kind=dc name=a replicas=many', /^main.yml:1:3 error .*'replicas'.*int/],
  ['- k8s_info: {name: a}', /error k8s_info: missing required arguments: kind/],
  ['- debug: {msg: a, var: b}', /error debug: parameters are mutually exclusive/],
  ['- debug: {msg: "{{ a | defualt(1) }}"}', /^main.yml:1:\d+ error No filter named 'defualt'. Did you mean 'default'/],
  ['- debug: {msg: "{{ a + }}"}', /^main.yml:1:\d+ error /],
  ['- {debug: , when: a is defind}', /error No test named 'defind'/],
  ['- {debug: , with_itmes: [1]}', /error No lookup named 'itmes'/],
  ['- copy: {src: gone.txt, dest: a}', /^main.yml:1:15 error Could not find the file 'gone.txt'/],
  ['- include_tasks: gone.yml', /error Could not find the file 'gone.yml'/],
  ['- import_tasks: gone.yml', /^main.yml:1:3 error Could not find or access/],
  ['- {command: ls, notify: restart}', /^main.yml:1:25 error No handler is named 'restart'/],
  ['- {debug: {var: a}, vars: {a: "{{ b"}}', /^main.yml:1:\d+ error /],
  ['- {copy: {src: gone.txt, dest: a}, ignore_errors: true}', / warning /],
  ['- import_tasks: "{{ given_later }}"', / warning /],
])('finds the mistake in %s', async (text, expected) => {
  expect(await findings({ 'main.yml': text })).toEqual([expect.stringMatching(expected)]);
});

test.each([
  '- k8s: {kind: A, state: "{{ s }}", wait: "{{ w }}", wait_condition: "{{ c }}", merge_type: ["{{ m }}"]}',
  '- k8s: {src: "{{ a | default(omit) }}", definition: {}}',
  '- k8s_info: "{{ arguments }}"',
  '- {k8s_info: , module_defaults: {group/k8s: {kind: A}}}',
  '- k8s: {kind: A, wait: "yes", wait_timeout: "30"}',
  '- debug: {msg: !unsafe "{{ broken"}',
  '- copy: {src: elsewhere, dest: a, remote_src: true}',
  '- {command: ls, notify: "{{ handler }}"}',
  '- action: "{{ module }} a=1"',
])('raises no alarm over %s', async (text) => {
  expect(await findings({ 'main.yml': text })).toEqual([]);
});

const ROLE = {
  'roles/web/tasks/main.yml': '- include_tasks: more.yml\n- {template: {src: a.j2, dest: a}, notify: restart}\n',
  'roles/web/tasks/more.yml': '- ping: {dta: 1}\n',
  'roles/web/tasks/unused.yml': '- pnig:\n',
  'roles/web/templates/a.j2': 'one\n{{ a | uper }}\n',
  'roles/web/handlers/main.yml': '- {name: restart, ping: }\n',
  'requirements.yml': '- {name: a, src: b}\n',
};

test.each(['.', 'roles/web'])('checks every file of a role, given %s', async (path) => {
  expect((await findings(ROLE, path)).map((line) => line.split(' ')[0])).toEqual([
    'roles/web/tasks/more.yml:1:10',
    'roles/web/tasks/unused.yml:1:3',
    'roles/web/templates/a.j2:2:8',
  ]);
});

describe('with Ansible installed', () => {
  requirePrograms('ansible-playbook');

  test('sums up how tasks would run, as text and as JSON', async () => {
    const cwd = scratch({
      'main.yml': '- ping:\n- own:\n- nowhere:\n',
      'library/own.py': 'from ansible.module_utils.basic import AnsibleModule\n',
    });
    const text = await playshift(['check', 'main.yml'], { cwd });
    expect(text.exitCode).toBe(1);
    expect(text.stdout).toContain(
      'Of 3 tasks:\n  1 run natively\n  1 run through Python: own\n  1 cannot run: nowhere',
    );
    const { tasks } = JSON.parse((await playshift(['check', '--json', 'main.yml'], { cwd })).stdout);
    expect(tasks).toEqual({ total: 3, native: 1, python: 1, wrap: 0, unavailable: 1 });
  });
});

const casesIn = (folder, runs) =>
  readdirSync(join(ROOT, folder))
    .map((name) => join(folder, name))
    .filter(
      (name) =>
        existsSync(join(ROOT, name, 'main.yml')) && runs((file) => readFileSync(join(ROOT, name, file), 'utf8')),
    );

test.each([
  ...casesIn('test/cases/playbooks', (read) => JSON.parse(read('case.json')).exit === 0),
  ...casesIn(
    'test/cases/transcripts',
    (read) => read('expected.txt').endsWith('exit 0\n') && !read('expected.txt').startsWith('playbook:'),
  ),
  ...casesIn('test/cases/field', () => true),
])('%s, which runs, passes', async (folder) => {
  expect(
    (await findings({}, 'main.yml', { cwd: join(ROOT, folder) })).filter((line) => /^\S+ error /.test(line)),
  ).toEqual([]);
});

test('the example playbooks pass', async () => {
  expect(await everyFinding({}, 'playbooks', { cwd: ROOT })).toEqual([]);
});
