import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { localPlay, NO_COLLECTIONS, play, requirePrograms, runIn } from '../support/ansible.ts';
import { api, cluster, freshNamespace, rawApi } from '../support/cluster.ts';
import { playshift, scratch } from '../support/playshift.ts';

requirePrograms('ansible-playbook');

const configMap = (name, data) => `kind: ConfigMap\nmetadata: {name: ${name}}\ndata: ${data}\n`;
const dataOf = async (ns, name) => (await api('GET', `/api/v1/namespaces/${ns}/configmaps/${name}`)).data;

test("a role's templates and files are found, decrypted and rendered on the controller", async () => {
  const ns = await freshNamespace();
  const folder = scratch({
    password: 'open sesame',
    'roles/app/defaults/main.yml': 'colour: red',
    'roles/app/templates/part.j2': '{{ colour | upper }}',
    'roles/app/templates/one.j2': configMap('one', `{a: '{% include "part.j2" %}', b: '{{ "x\\ty" }}'}`),
    'roles/app/templates/two.j2': configMap('two', "{a: '[[ colour ]] {{ kept }}'}"),
    'roles/app/templates/bad.j2': 'kind: Secret\nstringData: {a: [hunter2}\n',
    'roles/app/files/three.yml': `\uFEFF---\n---\n${configMap('three', "{a: '{{ 1 + 1 }}'}")}`.replaceAll('\n', '\r\n'),
    'roles/app/files/admin': readFileSync(cluster().kubeconfig),
    'roles/app/tasks/main.yml': `
- k8s: {template: [one.j2, {path: two.j2, variable_start_string: '[[', variable_end_string: ']]'}]}
- {k8s: {src: three.yml, kubeconfig: admin}, register: three}
- {k8s: {template: bad.j2}, register: bad, ignore_errors: true}
- {k8s: {template: one.j2, src: three.yml}, register: both, ignore_errors: true}
- {k8s: {src: absent.yml}, register: absent, ignore_errors: true}
- assert:
    that:
    - three.result.data.a | length == 11
    - "'templates/bad.j2 (as rendered):2:' in bad.msg"
    - "'mutually exclusive' in both.msg"
    - "'absent.yml' in absent.msg"`,
    'site.yml': localPlay(`module_defaults: {kubernetes.core.k8s: {namespace: ${ns}}}\nroles: [app]`),
  });
  const vault = ['--vault-password-file', 'password'];
  const files = ['roles/app/files/three.yml', 'roles/app/files/admin'];
  expect((await runIn(folder, ['ansible-vault', 'encrypt', ...vault, ...files])).exitCode).toBe(0);
  expect(await play(folder, { flags: vault })).not.toContain('hunter2');
  expect(await dataOf(ns, 'one')).toEqual({ a: 'RED', b: 'x\ty' });
  expect(await dataOf(ns, 'two')).toEqual({ a: 'red {{ kept }}' });
  expect(await dataOf(ns, 'three')).toEqual({ a: '{{ 1 + 1 }}' });
});

test.each([
  ['as installed', {}],
  ['without collections', NO_COLLECTIONS],
])('groups, the lookup, loops, async and older result keys work %s', async (_, env) => {
  const ns = await freshNamespace();
  const folder = scratch({
    'site.yml': localPlay(`vars: {ansible_python_interpreter: "{{ ansible_playbook_python }}"}
module_defaults:
  group/k8s: {namespace: ${ns}}
  group/kubernetes.core.k8s: {kind: ConfigMap}
  oc_obj: {namespace: ${ns}, kubeconfig: "${cluster().kubeconfig}"}
tasks:
- {k8s: {name: "{{ item }}"}, loop: [a, b]}
- {community.kubernetes.k8s: {kind: ConfigMap, name: c}, async: 60, poll: 1}
- {k8s: {name: d}, check_mode: true, register: planned}
- {kubernetes.core.k8s_info: {name: a}, register: info, until: info.resources | length == 1}
- {oc_obj: {kind: cm, name: b, state: list}, register: old}
- {oc_obj: {kind: cm, name: "{{ item }}", state: list}, loop: [a], register: looped}
- k8s: {name: hashed, append_hash: true, definition: {binaryData: {a: YQ==}}}
- assert:
    that:
    - planned is changed
    - old.results.results[0].metadata.name == 'b' and old.module_results == old.results
    - looped.results[0].results.results[0].metadata.name == 'a'
    - lookup('k8s', kind='ConfigMap', namespace='${ns}', resource_name='c').metadata.name == 'c'
    - query('kubernetes.core.k8s', kind='ConfigMap', namespace='${ns}', resource_name='d') == []`),
  });
  const output = await play(folder, { env });
  expect(output).toMatch(/\[WARNING\].*binaryData/s);
  expect(output).not.toMatch(/ansible_module_results|DEPRECATION/);
});

test("a Secret's data is in neither the diff nor an error", async () => {
  const ns = await freshNamespace();
  const folder = scratch({
    'secret.j2': 'kind: Secret\nmetadata: {name: login}\n{{ field }}: {password: {{ word }}-{{ round }}}',
    'site.yml': localPlay(`vars: {field: stringData}
module_defaults: {k8s: {namespace: ${ns}, template: secret.j2}}
tasks:
- {k8s: {}, vars: {round: 1}}
- {k8s: {}, vars: {round: 2}}
- {k8s: {}, vars: {round: 3, field: data}, ignore_errors: true}`),
  });
  const output = await play(folder, { flags: ['--diff', '-e', 'word=hunter'] });
  expect(output).toMatch(/^\+.*password/m);
  expect(output).toContain('ignored=1');
  for (const secret of ['hunter', btoa('hunter-1'), btoa('hunter-2')]) expect(output).not.toContain(secret);
});

test('a Secret is masked wherever Ansible prints a result, and kept where it is registered', async () => {
  const ns = await freshNamespace();
  const folder = scratch({
    'files/secret.yml': 'kind: Secret\nmetadata: {name: login}\nstringData: {password: CANARY, 80: CANARY}',
    'site.yml': localPlay(`module_defaults: {group/k8s: {namespace: ${ns}}}
tasks:
- {k8s: {src: secret.yml}, failed_when: true, ignore_errors: true}
- {k8s: {src: secret.yml, wait: true, wait_timeout: 1, wait_condition: {type: Never}}, ignore_errors: true}
- {k8s_info: {kind: Secret}, until: false, retries: 1, delay: 0, ignore_errors: true}
- {k8s_info: {kind: Secret}, register: found}
- {k8s: {definition: "{{ item }}"}, loop: "{{ found.resources + [lookup('file', 'secret.yml') | from_yaml] }}"}
- {debug: {msg: "{{ item.metadata.name }}"}, loop: "{{ found.resources }}"}
- set_fact: {copied: "{{ found.resources[0] }}"}
- debug: {msg: "kept {{ copied.data.password | b64decode | lower }}"}`),
  });
  const env = { ANSIBLE_CALLBACKS_ENABLED: 'junit', JUNIT_OUTPUT_DIR: join(folder, 'junit') };
  const output = await play(folder, { flags: ['-vvv', '--diff'], env });
  const [report] = readdirSync(join(folder, 'junit'));
  expect(output).toContain('kept canary');
  for (const text of [output, readFileSync(join(folder, 'junit', report), 'utf8')]) {
    expect(text).toContain('********');
    expect(text).not.toMatch(new RegExp(`CANARY|${btoa('CANARY')}`));
  }
});

test('a manifest that is not UTF-8 is refused by name', async () => {
  const folder = scratch({
    'old.yml': Buffer.from(configMap('old', '{word: é}'), 'latin1'),
    'site.yml': localPlay(`tasks: [{k8s: {src: old.yml}, ignore_errors: true}]`),
  });
  expect(await play(folder)).toContain('old.yml is not UTF-8 text: save it as UTF-8');
});

test('operator_sdk.util works without being installed', async () => {
  const ns = await freshNamespace();
  const folder = scratch({
    'site.yml': localPlay(`collections: [operator_sdk.util]
tasks:
- k8s_event: {name: told, namespace: ${ns}, reason: Tested, message: hello, type: Normal, source: {component: test}, involvedObject: {apiVersion: v1, kind: ServiceAccount, name: default, namespace: ${ns}}}
- {operator_sdk.util.requeue_after: {time: 1m30s}, register: requeued}
- assert: {that: "requeued.period == '1m30s'"}`),
  });
  await play(folder, { env: NO_COLLECTIONS });
  expect(await api('GET', `/api/v1/namespaces/${ns}/events/told`)).toMatchObject({ reason: 'Tested' });
});

test('plain Ansible runs the modules out of library/, in check mode and for real', async () => {
  const ns = await freshNamespace();
  const deployments = `/apis/apps/v1/namespaces/${ns}/deployments`;
  const labels = { app: 'web' };
  const template = { metadata: { labels }, spec: { containers: [{ name: 'web', image: 'web' }] } };
  const spec = { replicas: 0, selector: { matchLabels: labels }, template };
  await api('POST', deployments, { metadata: { name: 'web' }, spec });
  const target = `namespace: ${ns}, kubeconfig: "${cluster().kubeconfig}"`;
  const folder = scratch({
    'two.yml': `apiVersion: v1\n${configMap('two', '{a: b}')}`,
    'site.yml': localPlay(`tasks:
- k8s: {${target}, kind: ConfigMap, name: one}
- oc_obj: {${target}, kind: cm, name: two, files: [two.yml]}
- oc_scale: {${target}, kind: deployment, name: web, replicas: 2}
- openshift_facts:
    role: master
    local_facts: {api_port: '443'}
    fact_file: "{{ playbook_dir }}/openshift.fact"
    sysroot: "{{ playbook_dir }}"
    provider: none
- assert: {that: "ansible_facts.openshift.master.api_port == '443'"}`),
  });
  await playshift(['install', 'library'], { cwd: folder });

  const checked = await play(folder, { prefix: [], flags: ['--check', '-vvv'] });
  for (const name of ['k8s', 'oc_obj', 'oc_scale', 'openshift_facts']) {
    expect(checked).toContain(`Using module file ${folder}/library/${name}\n`);
  }
  expect(checked).toContain('changed=4');
  for (const name of ['one', 'two']) {
    expect((await rawApi('GET', `/api/v1/namespaces/${ns}/configmaps/${name}`)).status).toBe(404);
  }
  expect((await api('GET', `${deployments}/web`)).spec.replicas).toBe(0);
  expect(existsSync(join(folder, 'openshift.fact'))).toBe(false);

  expect(await play(folder, { prefix: [], env: NO_COLLECTIONS })).toContain('changed=4');
  expect(await dataOf(ns, 'two')).toEqual({ a: 'b' });
  expect((await api('GET', `${deployments}/web`)).spec.replicas).toBe(2);
  expect(readFileSync(join(folder, 'openshift.fact'), 'utf8')).toContain('443');
  expect(await play(folder, { prefix: [] })).toContain('changed=0');
});
