import { chmodSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { play, requireCollection, requirePrograms, unavailable } from '../support/ansible.ts';
import { api, cluster, freshNamespace } from '../support/cluster.ts';
import { scratch } from '../support/playshift.ts';
import { startSshd } from '../support/sshd.ts';

requirePrograms('ansible-playbook', 'sshd', 'ssh', 'ssh-keygen', 'sudo');

const WITH_NODE = `${dirname(process.execPath)}:/usr/bin:/bin`;
const commandsIn = (output) => output.match(/SSH: EXEC/g).length;

/** A project with tasks for a host that is reached by SSH. `run` gives the output of -vvv. */
async function remoteProject(tasks, files = {}) {
  const host = await startSshd();
  const folder = scratch({
    'hosts.json': JSON.stringify({ all: { hosts: { far: host } } }),
    'site.yml': `- hosts: far
  gather_facts: false
  vars: {ansible_python_interpreter: "{{ ansible_playbook_python }}"}
  environment: {PATH: "${WITH_NODE}", K8S_AUTH_KUBECONFIG: "${cluster().kubeconfig}"}
  tasks:\n${tasks.replace(/^/gm, '  ')}`,
    ...files,
  });
  chmodSync(folder, 0o777);
  const run = (env = {}, flags = []) => play(folder, { flags: ['-i', 'hosts.json', '-vvv', ...flags], env });
  return { folder, host, run };
}

test('a remote host runs the module with what the controller read for it', async () => {
  const ns = await freshNamespace();
  const { run } = await remoteProject(
    `- k8s: {namespace: ${ns}, template: one.j2}
- kubernetes.core.k8s: {namespace: ${ns}, src: two.yml}
- {oc_obj: {namespace: ${ns}, kubeconfig: "${cluster().kubeconfig}", kind: cm, name: two, state: list}, register: old}
- assert: {that: "old.results.results[0].metadata.name == 'two'"}`,
    {
      'templates/one.j2': `kind: ConfigMap\nmetadata: {name: one}\ndata:\n  host: {{ inventory_hostname }}\n  odd: |-\n    '$(x)'\n    END\n    é`,
      'files/two.yml': 'kind: ConfigMap\nmetadata: {name: two}',
    },
  );
  const output = await run();
  const { data } = await api('GET', `/api/v1/namespaces/${ns}/configmaps/one`);
  expect(data).toEqual({ host: 'far', odd: "'$(x)'\nEND\né" });
  expect(output).toContain('playshift runs kubernetes.core.k8s on the host');
  expect(output).not.toMatch(/resident process|ansible_module_results/);
});

test('a task is one SSH command, a module is copied once, and a damaged copy is replaced and never run', async () => {
  const { host, run } = await remoteProject('- k8s_info: {kind: Namespace, name: default}\n'.repeat(2));
  const copy = join(host.ansible_remote_tmp, `playshift-${process.getuid()}/k8s_info`);
  expect(commandsIn(await run())).toBe(3);
  const [code, damage] = [`${copy}.v1.code`, Buffer.alloc(4096, 0xee)];
  const compiled = statSync(code).ino;
  expect(commandsIn(await run())).toBe(2);
  expect(statSync(code).ino).toBe(compiled);
  writeFileSync(code, readFileSync(code).fill(0xee, 1000, 1000 + damage.length));
  const intact = readFileSync(copy, 'utf8');
  writeFileSync(copy, 'console.log(\'{"failed": true}\')');
  expect(commandsIn(await run())).toBe(3);
  expect(readFileSync(copy, 'utf8')).toBe(intact);
  expect(readFileSync(code).includes(damage)).toBe(false);
});

test('a host that can keep no copy, or forces a terminal, still runs the module', async () => {
  const { run } = await remoteProject(
    `- {k8s_info: {kind: Namespace, name: default}, register: a, vars: {ansible_remote_tmp: "{{ playbook_dir }}/site.yml/x"}}
- {k8s_info: {kind: Namespace, name: default}, register: b, vars: {ansible_ssh_extra_args: -o RequestTTY=force}}
- assert: {that: "a.resources | length == 1 and b.resources | length == 1"}`,
  );
  await run();
});

test('a host without Node runs the original modules, with one warning, and no secret is printed', async (context) => {
  await requireCollection(context, 'kubernetes.core');
  const ns = await freshNamespace();
  const { run } = await remoteProject(
    `- block:
  - {k8s: {namespace: ${ns}, definition: "{{ lookup('template', 'secret.j2') }}"}, loop: [first, second], register: made}
  - {oc_obj: {}, register: old}
  - {oc_scale: {}, register: lost, ignore_errors: true}
  environment: {PATH: "{{ playbook_dir }}/bin"}
- {k8s_info: {kind: Secret, namespace: ${ns}}, register: ours}
- assert:
    that:
    - made.results[1].invocation is defined and made.results[1].diff.after.data.key | b64decode | lower == 'second-canary'
    - old.msg == 'theirs' and 'needs Node.js 20.19' in lost.msg
    - ours.resources | length == 1`,
    {
      'templates/secret.j2': 'kind: Secret\napiVersion: v1\nmetadata: {name: s}\nstringData: {key: {{ item }}-CANARY}',
      'library/oc_obj': '#!/bin/sh\n# WANT_JSON\necho \'{"msg": "theirs"}\'\n',
    },
  );
  const output = await run({ ANSIBLE_PIPELINING: 'true' }, ['--diff']);
  expect(output.match(/far runs the original modules/g)).toHaveLength(1);
  expect(output).toContain('playshift runs playshift.core.k8s_info on the host');
  expect(output).not.toMatch(new RegExp(`CANARY|${btoa('first-CANARY')}|${btoa('second-CANARY')}`));
});

test("-vvv shows neither a remote task's Secret nor its environment, and still says why a host is unreachable", async () => {
  const ns = await freshNamespace();
  const { run } = await remoteProject(
    `- {k8s: {namespace: ${ns}, src: secret.yml}, environment: {TOKEN: "{{ 'canary' | upper }}"}, register: made}
- assert: {that: "made.result.data.key | b64decode | lower == 'canary'", quiet: true}
- {k8s_info: {kind: Pod}, vars: {ansible_ssh_private_key_file: absent}, ignore_unreachable: true}`,
    { 'files/secret.yml': 'kind: Secret\nmetadata: {name: s}\nstringData: {key: CANARY}' },
  );
  const output = await run();
  expect(output).not.toMatch(new RegExp(`CANARY|${btoa('CANARY')}`));
  expect(output).toContain('Permission denied');
});

test.for(['true', 'false'])('become runs the module as the other user, with pipelining %s', async (on, { skip }) => {
  const other = process.getuid() === 0 ? 'nobody' : 'root';
  const { failed, stdout: uid } = await execa('sudo', ['-n', '-u', other, 'id', '-u'], { reject: false });
  if (failed) unavailable(skip, `sudo must allow becoming ${other} without a password`);
  const task = `yedit: {src: "{{ playbook_dir }}/{{ name_ }}", key: a, value: 1}, become: true, become_user: ${other}`;
  const { folder, run } = await remoteProject(
    `- {${task}, vars: {name_: far.yml}}
- {${task}, vars: {name_: near.yml}, delegate_to: localhost}`,
  );
  await run({ ANSIBLE_PIPELINING: on, ANSIBLE_SHELL_ALLOW_WORLD_READABLE_TEMP: 'true' });
  for (const name of ['far.yml', 'near.yml']) expect(statSync(join(folder, name)).uid).toBe(Number(uid));
});
