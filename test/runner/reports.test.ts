import { existsSync, openSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { runPlaybook } from '../../runner/execute/run.ts';
import { PLAYSHIFT, playshift, scratch } from '../support/playshift.ts';

const PLAY = `
- name: first
  hosts: localhost
  gather_facts: false
  tasks:
    - {name: greet, debug: {msg: hi}}
    - {name: skip, debug: {msg: hi}, when: false}
    - {name: each, debug: {msg: "{{ item }}"}, loop: [1]}
    - {name: ignored, fail: {msg: oh}, ignore_errors: true}
    - {name: hidden, fail: {msg: oh}, ignore_errors: true, no_log: true}
    - {name: count, set_stats: {data: {n: 1}}}
    - {name: last, fail: {msg: no more}}
`;

async function run(config, { files = {}, env = {}, flags = [] } = {}) {
  const cwd = scratch({ 'p.yml': PLAY, 'ansible.cfg': `[defaults]\n${config}`, ...files });
  const done = await playshift(['run', 'p.yml', ...flags], { cwd, env });
  return { ...done, cwd, read: (name) => readFileSync(join(cwd, name), 'utf8') };
}

test('log_path gets the run as text, after what it held, whatever is printed', async () => {
  const { read } = await run('log_path = ./audit.log\nlog_verbosity = 1', {
    files: { 'audit.log': 'earlier\n' },
    flags: ['--output', 'jsonl'],
    env: { ANSIBLE_FORCE_COLOR: '1' },
  });
  const log = read('audit.log');
  expect(log).toMatch(
    /^earlier\n\d{4}-\d\d-\d\d \d\d:\d\d:\d\d,\d{3} p=\d+ u=\S+ n=ansible INFO\| PLAY \[first\] \*+\n/,
  );
  expect(log).toContain('ERROR| [ERROR]: Task failed: no more');
  expect(log).toContain('"ansible_stats"');
  expect(log).toMatch(/INFO\| localhost +: ok=5 /);
});

const FULL_DISK = existsSync('/dev/full') ? ['/dev/full'] : [];

test.for(['missing/audit.log', ...FULL_DISK])('a log at %s gives one warning, and the run goes on', async (path) => {
  const { stdout, stderr, exitCode } = await run(`log_path = ${path}`);
  expect(stderr).toMatch(/^\[WARNING\]: The log \S+ cannot be written, [^\n]+$/);
  expect([exitCode, stdout]).toEqual([2, expect.stringContaining('PLAY RECAP')]);
});

test.for(FULL_DISK)('output or a report on %s gives one line, after every task has run', async (path) => {
  const cwd = scratch({ 'p.yml': '- command: "true"\n- copy: {content: x, dest: done}' });
  const lost = await playshift(['run', 'p.yml'], { cwd, all: false, stdout: openSync(path, 'w') });
  expect([lost.exitCode, lost.stderr]).toEqual([
    1,
    'playshift: the output cannot be written: ENOSPC: no space left on device',
  ]);
  expect(existsSync(join(cwd, 'done'))).toBe(true);
  const report = await playshift(['run', 'p.yml', '--junit', path], { cwd });
  expect([report.exitCode, report.stderr]).toEqual([
    1,
    expect.stringMatching(/^playshift: the report \S+ cannot be written: ENOSPC.*$/),
  ]);
});

test('a standard error that nobody reads does not end the run', async () => {
  const cwd = scratch({ 'p.yml': '- wait_for: {path: closed, sleep: 1}\n- debug: {var: nothing}\n- command: "true"' });
  const child = execa(process.execPath, [PLAYSHIFT, 'run', 'p.yml'], { cwd, reject: false, buffer: { stderr: false } });
  await new Promise((resolve) => child.stderr.once('close', resolve).destroy());
  writeFileSync(join(cwd, 'closed'), '');
  const { stdout } = await child;
  expect([child.exitCode, stdout]).toEqual([0, expect.stringContaining('ok=3')]);
});

test('ansible.posix.json prints one document and nothing else', async () => {
  const { stdout, cwd } = await run('stdout_callback = ansible.posix.json\nshow_custom_stats = true');
  const { plays, ...totals } = JSON.parse(stdout);
  expect(totals).toEqual({
    custom_stats: {},
    global_custom_stats: { n: 1 },
    stats: { localhost: { changed: 0, failures: 1, ignored: 2, ok: 5, rescued: 0, skipped: 1, unreachable: 0 } },
  });
  const [{ play, tasks }] = plays;
  expect(play).toMatchObject({ name: 'first', duration: { end: expect.stringMatching(/\.\d{6}Z$/) } });
  expect(tasks[0].task.path).toBe(join(cwd, 'p.yml:6'));
  expect(Object.fromEntries(tasks.map(({ task, hosts }) => [task.name, hosts.localhost]))).toMatchObject({
    greet: { _ansible_no_log: false, _ansible_verbose_always: true, action: 'debug', changed: false, msg: 'hi' },
    skip: { skipped: true, skip_reason: 'Conditional result was False' },
    each: { msg: 'All items completed', results: [{ msg: 1 }] },
    hidden: { _ansible_no_log: true, failed: true, censored: expect.any(String) },
    last: { action: 'fail', failed: true, msg: 'no more' },
  });
});

test.for([
  [{}, 'tests="7" failures="1"'],
  [{ JUNIT_FAIL_ON_IGNORE: 'true' }, 'tests="7" failures="3"'],
  [{ JUNIT_TEST_CASE_PREFIX: 'greet' }, 'tests="2" failures="1"'],
])('the junit callback writes a file named after the playbook: %j', async ([env, totals]) => {
  const { cwd, read, stderr } = await run('callbacks_enabled = junit', {
    env: { JUNIT_OUTPUT_DIR: 'out', JUNIT_TASK_RELATIVE_PATH: '.', ...env },
  });
  const [name] = readdirSync(join(cwd, 'out'));
  expect([name, stderr]).toEqual([expect.stringMatching(/^p-[\d.]+\.xml$/), '']);
  expect(read(`out/${name}`)).toContain(`<testsuite name="p" ${totals}`);
  expect(read(`out/${name}`)).toContain('<testcase name="[localhost] first: greet" classname="p.yml:6"');
});

test('a setting warns only if it would have changed the run', async () => {
  const harmless = 'retry_files_enabled = False\nhost_key_checking = False\nfact_caching_timeout = 5';
  const { stderr, cwd } = await run(`${harmless}\nfact_caching = redis`, {
    env: { ANSIBLE_EXECUTABLE: '/bin/bash' },
  });
  expect(stderr.split('\n')).toEqual([
    `[WARNING]: playshift does not follow fact_caching in ${cwd}/ansible.cfg: only jsonfile keeps facts between runs.`,
    expect.stringContaining('does not follow ANSIBLE_EXECUTABLE'),
  ]);
});

test('ansible_managed comes from the settings', async () => {
  const files = { 'p.yml': '- template: {src: a.j2, dest: a}', 'a.j2': '# {{ ansible_managed }}' };
  expect((await run('ansible_managed = From {file}', { files })).read('a')).toBe('# From a.j2');
});

test.for([
  '{debug: {var: hunter2}}',
  '{find: {paths: hunter2}}',
  `{debug: {msg: "{{ lookup('file', 'hunter2', errors='warn') }}"}}`,
  `{debug: {}, loop: "{{ query('file', 'hunter2', errors='warn') }}"}`,
])('no_log hides the warning of %s', async (task) => {
  const warnings = async (no_log) => {
    const seen = [];
    const cwd = scratch({ 'p.yml': `- {block: [${task}], no_log: ${no_log}}` });
    await runPlaybook({
      playbooks: ['p.yml'],
      cwd,
      onEvent: (event) => event.type === 'warning' && seen.push(event.message),
    });
    return seen;
  };
  expect(await warnings(false)).toEqual([expect.stringContaining('hunter2')]);
  expect(await warnings(true)).toEqual(['A task with no_log gave a warning, which is hidden.']);
});
