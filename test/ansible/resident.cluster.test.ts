import { readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { localPlay, play, requirePrograms, runIn, WRAP } from '../support/ansible.ts';
import { cluster, eventually } from '../support/cluster.ts';
import { PLAYSHIFT, scratch } from '../support/playshift.ts';

requirePrograms('ansible-playbook', 'ps');

const READ = 'k8s_info: {kind: Namespace, name: default, kubeconfig: "{{ playbook_dir }}/kubeconfig"}';

/** A project whose credential plugin notes which process ran it, where, and with which $MARK. */
function project(tasks, files = {}) {
  const { server, ca, token } = cluster();
  return scratch({
    login: `#!/bin/sh
echo "$PPID $(pwd) $MARK" >> "$(dirname "$0")/logins"
[ "$MARK" = crash ] && kill -9 $PPID
echo '{"status": {"token": "${token}"}}'`,
    kubeconfig: JSON.stringify({
      'current-context': 'a',
      contexts: [{ name: 'a', context: { cluster: 'a', user: 'a' } }],
      clusters: [{ name: 'a', cluster: { server, 'certificate-authority-data': btoa(ca) } }],
      users: [{ name: 'a', user: { exec: { command: './login' } } }],
    }),
    'site.yml': localPlay(`vars: {ansible_python_interpreter: "{{ ansible_playbook_python }}"}\ntasks:\n${tasks}`),
    ...files,
  });
}

function logins(folder) {
  const lines = readFileSync(join(folder, 'logins'), 'utf8').split('\n').slice(0, -1);
  return lines.map((line) => line.split(' ')).map(([pid, cwd, mark]) => ({ pid, cwd, mark }));
}

const describeProcess = async (pid, field) =>
  (await execa('ps', ['-ww', '-o', `${field}=`, '-p', pid], { reject: false })).stdout;
const hasEnded = (pid) => eventually(async () => expect(await describeProcess(pid, 'stat')).toMatch(/^$|Z/));

test('one process serves the run, carries nothing between calls, and ends with Ansible', async () => {
  const folder = project(
    `- {${READ}, environment: {MARK: one}}
- {${READ}, environment: {MARK: one}}
- {${READ}}
- {k8s_info: {kind: Namespace}, environment: {K8S_AUTH_API_KEY: wrong}, register: denied, ignore_errors: true}
- {k8s_info: {kind: Namespace}, register: allowed}
- assert: {that: [denied is failed, allowed.resources | length > 0]}`,
    { 'other/site.yml': localPlay(`tasks: [{${READ.replace('/kubeconfig', '/../kubeconfig')}}]`) },
  );
  // Too long for a socket's address.
  const env = { ANSIBLE_LOCAL_TEMP: join(folder, 'x'.repeat(120)) };
  await play(folder, { flags: ['other/site.yml'], env });
  const [{ pid }] = logins(folder);
  expect(logins(folder)).toEqual([
    { pid, cwd: folder, mark: 'one' },
    { pid, cwd: folder, mark: '' },
    { pid, cwd: join(folder, 'other'), mark: '' },
  ]);
  await hasEnded(pid);
});

test('workers that start together share one process', async () => {
  const folder = project('', {
    'site.yml': localPlay(`tasks: [{${READ}, environment: {MARK: "{{ inventory_hostname }}"}}]`).replace(
      'localhost',
      'all',
    ),
  });
  await play(folder, { flags: ['-i', 'a,b,c,d,e'], env: { ANSIBLE_STRATEGY: 'free' } });
  expect(logins(folder)).toHaveLength(5);
  expect(new Set(logins(folder).map(({ pid }) => pid)).size).toBe(1);
});

test('a task during which the process dies fails and is not repeated, and the next starts another', async () => {
  const folder = project(`- {${READ}, environment: {MARK: crash}, ignore_errors: true}\n- {${READ}}`);
  expect(await play(folder)).toMatch(/ended during k8s_info, which may have run.*ignored=1/s);
  const [first, second] = logins(folder);
  expect(logins(folder).map(({ mark }) => mark)).toEqual(['crash', '']);
  expect(second.pid).not.toBe(first.pid);
});

test('the socket is private, and the process ends when Ansible is killed', async () => {
  const wait = 'k8s_info: {kind: Namespace, name: never, wait: true, wait_timeout: 600, kubeconfig: kubeconfig}';
  const folder = project(`- ${wait}`);
  const shell = ['sh', '-c', 'echo $$ > pid; exec ansible-playbook site.yml'];
  const run = runIn(folder, [...WRAP, ...shell], { ANSIBLE_LOCAL_TEMP: join(folder, 'tmp') });
  const pid = await eventually(() => logins(folder)[0].pid);
  const socket = (await describeProcess(pid, 'args')).split(' ').at(-1);
  expect([socket, dirname(socket)].map((path) => statSync(path).mode & 0o777)).toEqual([0o600, 0o700]);
  process.kill(Number(readFileSync(join(folder, 'pid'), 'utf8')), 'SIGKILL');
  await hasEnded(pid);
  expect((await run).exitCode).toBe(137);
});

test('a Node that cannot run the process is named as the cause', async () => {
  const folder = project(`- {${READ}}`, { 'bin/node': '#!/bin/sh\necho "too old" >&2; exit 1' });
  const env = { PATH: `${folder}/bin:${process.env.PATH}` };
  const { all } = await runIn(folder, [...WRAP, 'ansible-playbook', 'site.yml'], env);
  expect(all).toContain('did not start. It needs Node.js 20.19 or later. too old');
});

test('before any task needs the process, it runs under wrap and not under the bare overlay', async () => {
  const folder = project('- shell: find local -name "*.sock" > sockets');
  const env = { ANSIBLE_LOCAL_TEMP: join(folder, 'local') };
  await play(folder, { env });
  expect(readFileSync(join(folder, 'sockets'), 'utf8')).toContain('playshift.sock');
  const script = 'eval "$("$1" "$2" env)"; shift 2; exec "$@"';
  await play(folder, { env, prefix: ['sh', '-c', script, 'sh', process.execPath, PLAYSHIFT] });
  expect(readFileSync(join(folder, 'sockets'), 'utf8')).toBe('');
});
