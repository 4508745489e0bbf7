import { chmodSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { play, requirePrograms, unavailable } from '../support/ansible.ts';
import { api, cluster, freshNamespace } from '../support/cluster.ts';
import { scratch } from '../support/playshift.ts';
import { startSshd } from '../support/sshd.ts';

requirePrograms('ansible-playbook', 'sshd', 'ssh', 'ssh-keygen', 'sudo');

/** Runs tasks on a host that is reached by SSH, with pipelining. */
async function playRemotely(tasks, files = {}) {
  const folder = scratch({
    'hosts.json': JSON.stringify({ all: { hosts: { far: await startSshd() } } }),
    'site.yml': `- hosts: far
  gather_facts: false
  environment: {PATH: "${dirname(process.execPath)}:/usr/bin:/bin"}
  tasks:\n${tasks.replace(/^/gm, '  ')}`,
    ...files,
  });
  chmodSync(folder, 0o777);
  const output = await play(folder, { flags: ['-i', 'hosts.json', '-vvv'], env: { ANSIBLE_PIPELINING: 'true' } });
  expect(output).toContain('ESTABLISH SSH CONNECTION');
  expect(output).not.toContain('resident process');
  return { folder, output };
}

test('a remote host gets the standalone module, with what the controller read for it', async () => {
  const ns = await freshNamespace();
  const target = `namespace: ${ns}, kubeconfig: "${cluster().kubeconfig}"`;
  const { output } = await playRemotely(
    `- k8s: {${target}, template: one.j2}
- kubernetes.core.k8s: {${target}, src: two.yml}
- {oc_obj: {${target}, kind: cm, name: two, state: list}, register: old}
- assert: {that: "old.results.results[0].metadata.name == 'two'"}
- {k8s_info: {${target}, kind: ConfigMap}, environment: {PATH: /nowhere}, ignore_errors: true}`,
    {
      'templates/one.j2': 'kind: ConfigMap\nmetadata: {name: one}\ndata: {host: {{ inventory_hostname }}}',
      'files/two.yml': 'kind: ConfigMap\nmetadata: {name: two}',
    },
  );
  expect((await api('GET', `/api/v1/namespaces/${ns}/configmaps/one`)).data).toEqual({ host: 'far' });
  expect(output).toMatch(/Using module file .*playshift\/core\/plugins\/modules\/k8s\n/);
  expect(output).toContain('needs Node.js 20.19 or later, and this host has no node');
  expect(output).not.toContain('ansible_module_results');
});

test('become runs the module as the other user, there and on the controller', async ({ skip }) => {
  const other = process.getuid() === 0 ? 'nobody' : 'root';
  const { failed, stdout: uid } = await execa('sudo', ['-n', '-u', other, 'id', '-u'], { reject: false });
  if (failed) unavailable(skip, `sudo must allow becoming ${other} without a password`);
  const task = `yedit: {src: "{{ playbook_dir }}/{{ name_ }}", key: a, value: 1}, become: true, become_user: ${other}`;
  const { folder } = await playRemotely(
    `- {${task}, vars: {name_: far.yml}}
- {${task}, vars: {name_: near.yml}, delegate_to: localhost}`,
  );
  for (const name of ['far.yml', 'near.yml']) expect(statSync(join(folder, name)).uid).toBe(Number(uid));
});
