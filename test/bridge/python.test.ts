import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { execa } from 'execa';
import { describe, expect, test, vi } from 'vitest';
import { encryptVault } from '../../runner/vault/cipher.ts';
import { programPath, requirePrograms, runIn } from '../support/ansible.ts';
import { playshift, scratch } from '../support/playshift.ts';
import { play, project, run } from './support.ts';

requirePrograms('ansible-playbook');
vi.setConfig({ testTimeout: 180_000 });

const read = (...path) => readFileSync(join(...path), 'utf8');
const action = (body) => `import os, signal, subprocess, time
from ansible.plugins.action import ActionBase
class ActionModule(ActionBase):
    def run(self, tmp=None, task_vars=None):
        args = self._task.args
        ${body.join('\n        ')}
`;
const hasEnded = async (pid) =>
  !/^[^Z]/.test((await execa('ps', ['-o', 'stat=', '-p', pid], { reject: false })).stdout);
const expectSuccess = ({ exitCode, all }) => expect(exitCode, all).toBe(0);

test("a role's own plugins and a collection's give the same results as under Ansible", async () => {
  const folder = project();
  const args = (out) => {
    mkdirSync(join(folder, out));
    return ['-i', 'hosts.yml', 'main.yml', '-l', 'one', '-e', `out=${join(folder, out)}`];
  };
  const [ours, theirs] = await Promise.all([
    run(folder, ['-v', ...args('ours')]),
    runIn(folder, ['ansible-playbook', ...args('theirs')]),
  ]);
  expectSuccess(theirs);
  expectSuccess(ours);
  expect(read(folder, 'ours/one.json')).toBe(read(folder, 'theirs/one.json'));
  expect(JSON.parse(read(folder, 'ours/one.json'))).toMatchObject({
    pings: ['own', 'pong'],
    own_filter: ['own a/b', 'b'],
    role: { braces: '{{ currency }}', priced: { gross: 3, shop: 'EUR', modes: [true, true] } },
  });
  expect(ours.stdout.match(/^one +:.*/m)[0]).toBe(theirs.stdout.match(/^one +:.*/m)[0]);
  const notes = ours.stdout.match(/(?<=^Through Python: ).*/gm);
  expect(notes).toEqual(
    expect.arrayContaining(['module price', 'module ini_file', 'filter same', 'test cheap', 'lookup stock']),
  );
  expect(notes).not.toContain('module json_script');
  expect(ours.all).not.toContain('hunter2');
});

test('free text reaches a plugin that asks for it, and the defaults of a builtin do not reach its namesake', async () => {
  const echo = action(['return dict(args=args)']);
  const folder = scratch({
    'action_plugins/say.py': `${echo}    supports_raw_params = True\n`,
    'action_plugins/stat.py': echo,
    'site.yml': `- hosts: localhost
  gather_facts: false
  module_defaults: {ansible.builtin.stat: {path: builtin}, ansible.legacy.say: {to: all}}
  tasks:
    - {say: "hello {{ 1 + 1 }} loud=yes", register: said}
    - {stat: a=1, register: own}
    - {stat: hello, register: refused, ignore_errors: true}
    - assert:
        that:
          - "said.args == {'_raw_params': 'hello 2', 'loud': 'yes', 'to': 'all'}"
          - "own.args == {'a': '1'}"
          - "'raw params' in refused.msg"`,
  });
  for (const done of await Promise.all([run(folder, ['site.yml']), runIn(folder, ['ansible-playbook', 'site.yml'])]))
    expectSuccess(done);
});

test('a plugin turns on diff and no_log for its task, and FTP goes to Ansible without showing a password', async () => {
  const closed = createServer().listen(0, '127.0.0.1');
  await once(closed, 'listening');
  const url = `ftp://me:hunter2@127.0.0.1:${closed.address().port}/f`;
  await promisify(closed.close).call(closed);
  const folder = scratch({
    'action_plugins/turn.py': action([
      'setattr(self._task, args["name"], True)',
      'return dict(changed=True, diff=dict(prepared=args["name"] + "-text"))',
    ]),
    'vars.json': JSON.stringify({ url }),
    'site.yml': `- {turn: name=diff}\n- {turn: name=no_log, diff: true}\n- {get_url: {url: "{{ url }}", dest: ./f}, ignore_errors: true}`,
  });
  const { all } = await run(folder, ['site.yml', '-v', '-e', '@vars.json']);
  expect(all).toMatch(/^diff-text$[\s\S]*Through Python: module ansible.builtin.get_url[\s\S]*Connection refused/m);
  expect(all).not.toMatch(/no_log-text|hunter2/);
});

test("an encoding that playshift lacks goes to Ansible's own module", async () => {
  const folder = scratch({
    'one.j2': '{{ word }}\n',
    'site.yml': `- {template: {src: one.j2, dest: ./out, output_encoding: shift_jis}, vars: {word: あ}}
- {lineinfile: {path: ./out, line: い, encoding: shift_jis}}`,
  });
  expectSuccess(await run(folder, ['site.yml']));
  expect(readFileSync(join(folder, 'out'), 'hex')).toBe('82a00a82a20a');
});

test('hosts run at once, in forks of one process that ends with the run', async () => {
  const folder = scratch({
    'action_plugins/meet.py': action([
      'open(task_vars["inventory_hostname"], "w").write(str(os.getppid()))',
      'while not (os.path.exists("a") and os.path.exists("b")): time.sleep(0.02)',
      'return {}',
    ]),
    'site.yml': '- {hosts: all, connection: local, gather_facts: false, tasks: [{meet: , timeout: 100}]}',
  });
  expectSuccess(await run(folder, ['-i', 'a,b', 'site.yml']));
  expect(read(folder, 'a')).toBe(read(folder, 'b'));
  await expect.poll(() => hasEnded(read(folder, 'a')), { timeout: 20_000 }).toBe(true);
});

test('a crash of Python fails one task, which is not repeated, and the next task starts it again', async () => {
  const folder = project({
    'action_plugins/crash.py': action([
      'open("calls", "a").write("x")',
      'os.kill(os.getppid(), signal.SIGKILL)',
      'time.sleep(0.2)',
      'os.kill(os.getpid(), signal.SIGKILL)',
    ]),
    'site.yml': play('{crash: , ignore_errors: true}', 'assert: {that: 5 is cheap}'),
  });
  const done = await run(folder, ['site.yml']);
  expectSuccess(done);
  expect(done.all).toContain('the Python process ended before it answered');
  expect(read(folder, 'calls')).toBe('x');
});

describe('a plugin and what it started are ended', () => {
  const files = (keywords) => ({
    'action_plugins/hang.py': action([
      'child = subprocess.Popen(["sleep", "600"])',
      'open("new", "w").write(str(child.pid))',
      'os.rename("new", "pid")',
      'child.wait()',
    ]),
    'site.yml': play('assert: {that: 5 is cheap}', `{hang: , ${keywords}}`),
  });

  test('by a timeout', async () => {
    const folder = project(files('timeout: 4'));
    expect((await run(folder, ['site.yml'])).all).toContain('Timed out after 4 second(s).');
    await expect.poll(() => hasEnded(read(folder, 'pid')), { timeout: 20_000 }).toBe(true);
  });

  test('by Ctrl-C', async () => {
    const folder = project(files('name: hang'));
    const running = run(folder, ['site.yml']);
    await expect.poll(() => existsSync(join(folder, 'pid')), { timeout: 100_000 }).toBe(true);
    running.kill('SIGINT');
    expect((await running).exitCode).toBe(99);
    await expect.poll(() => hasEnded(read(folder, 'pid')), { timeout: 20_000 }).toBe(true);
  });
});

test('async, no_log, vaults, nested plugins and our own modules work from Python', async () => {
  const folder = project({
    password: 'open sesame\n',
    'secret.yml': 'word: swordfish\n',
    'data.yml': 'a: 1\n',
    'library/yedit.py': 'from ansible.module_utils.basic import *\nprint "Python 2"\n',
    'action_plugins/edit.py': action(['return self._execute_module("yedit", args, task_vars=task_vars)']),
    'action_plugins/peek.py': action([
      'return {"file": self._loader.load_from_file("secret.yml"), "own": task_vars["hostvars"]["localhost"]["nested"]}',
    ]),
    'host_vars/localhost.yml': `nested: "{{ 7 | same }}"\nsealed: !vault ${JSON.stringify(encryptVault(Buffer.from('hush'), 'open sesame'))}\n`,
    'site.yml': play(
      `assert: {that: ["(sealed | same) is vault_encrypted", "[sealed, 'hush'] | same | select('vault_encrypted') | length == 1"]}`,
      '{price: {net: 0}, async: 100, poll: 0, register: job}',
      '{async_status: {jid: "{{ job.ansible_job_id }}"}, register: ended, until: ended.finished, retries: 100, delay: 1}',
      '{price: {net: 1, token: hunter2}, no_log: true}',
      '{peek: , register: peeked, no_log: true}',
      'edit: {src: data.yml, key: a, value: 2}',
      `assert: {that: [ended.gross == 0.0, "ended.warnings == ['it is free']", peeked.own == 7, peeked.file.word | length == 9]}`,
    ),
  });
  expectSuccess(await runIn(folder, ['ansible-vault', 'encrypt', '--vault-password-file', 'password', 'secret.yml']));
  const done = await run(folder, ['-v', 'site.yml', '--vault-password-file', 'password'], {
    ANSIBLE_ASYNC_DIR: folder,
  });
  expectSuccess(done);
  expect(done.all).not.toMatch(/hunter2|swordfish/);
  expect(read(folder, 'data.yml')).toBe('a: 2\n');
});

test('become runs the module through sudo', async () => {
  const folder = project({
    'fake-sudo':
      '#!/bin/sh\necho "$@" > sudo-words\nwhile [ "$1" != -u ]; do shift; done\nshift 2\nSHOP=sudo exec "$@"\n',
    'site.yml': play(
      '{price: {net: 2}, become: true, become_user: nobody, register: priced}',
      `assert: {that: priced.shop == 'sudo'}`,
    ),
  });
  expectSuccess(await run(folder, ['site.yml'], { ANSIBLE_BECOME_EXE: join(folder, 'fake-sudo') }));
  expect(read(folder, 'sudo-words')).toMatch(/^-H -S -n -u nobody /);
});

test('an Ansible behind a wrapper script is found', async () => {
  const folder = project({
    'shims/ansible-playbook': `#!/bin/sh\nexec '${programPath('ansible-playbook')}' "$@"\n`,
    'site.yml': play('assert: {that: "[1, 1] | community.general.counter == {1: 2}"}'),
  });
  expectSuccess(await run(folder, ['site.yml'], { PATH: `${join(folder, 'shims')}:${process.env.PATH}` }));
});

test("any true _ansible_no_log hides an action plugin's result", async () => {
  const folder = scratch({
    'action_plugins/hush.py': action(['return {"token": args["token"], "_ansible_no_log": args["flag"]}']),
    'main.yml': JSON.stringify([true, 1, 'yes', false].map((flag) => ({ hush: { flag, token: `told-${flag}` } }))),
  });
  const done = await playshift(['run', 'main.yml', '-v'], { cwd: folder });
  expectSuccess(done);
  expect(done.all.match(/told-\w+/g)).toEqual(['told-false']);
});
