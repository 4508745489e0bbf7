// Plants a canary in each kind of secret, and searches everything that a run prints or writes.
import { mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { encryptVault } from '../../runner/vault/cipher.ts';
import { requirePrograms, runIn, WRAP } from '../support/ansible.ts';
import { api, freshNamespace } from '../support/cluster.ts';
import { playshift, scratch } from '../support/playshift.ts';
import { startWebServer } from '../support/web-server.ts';

const sealed = (text) => encryptVault(Buffer.from(text), 'CANARY-vault-password');

/** What our modules must hide, under any runner. */
const OF_MODULES = `
- k8s: {definition: {kind: Secret, metadata: {name: new}, stringData: {a: CANARY-string-data}}}
- k8s: {definition: {kind: Secret, metadata: {name: stored}, data: {password: ${btoa('CANARY-data')}}}}
- k8s: {definition: {kind: Secret, metadata: {name: applied}, stringData: {a: CANARY-applied}}, apply: true}
- k8s: {definition: {kind: Secret, metadata: {name: bad}, data: {a: CANARY not base64}}}
- k8s: {definition: {kind: Secret, metadata: {name: stored}, type: other, stringData: {a: CANARY-immutable}}}
- k8s: {definition: {kind: Secret, metadata: {name: waits}, stringData: {a: CANARY-waited}}, wait: true, wait_timeout: 0, wait_condition: {type: Never}}
- k8s: {template: secret.j2}
  vars: {password: '*CANARY-alias'}
- k8s: {template: secret.j2}
  vars: {password: '!CANARY-tag'}
- k8s: {template: secret.j2}
  vars: {password: '!CANARY!handle'}
- k8s:
    definition:
      apiVersion: route.openshift.io/v1
      kind: Route
      metadata: {name: web}
      spec: {to: {kind: Service, name: web}, tls: {termination: edge, key: CANARY-route-key}}
- k8s_info: {kind: Pod, host: 'http://127.0.0.1:{{ port }}', api_key: CANARY-api-key}
`;

/** What the runner must hide as well. */
const OF_THE_RUNNER = `
- {k8s_info: {kind: Secret, name: read, namespace: "{{ ns }}"}, register: read}
- oc_secret: {state: list, name: read, namespace: "{{ ns }}", decode: true}
- {debug: {msg: "{{ item.metadata.name }}"}, loop: "{{ read.resources }}"}
- {debug: {var: item.metadata.name}, loop: "{{ read.resources }}"}
- command: ls {{ read.resources[0].data.password | b64decode }}
- fail: {msg: "{{ lookup('k8s', kind='Secret', namespace=ns, resource_name='looked-up').data.password | b64decode }}"}
- name: Connect with {{ inline }}
  k8s:
    definition:
      kind: ConfigMap
      metadata: {name: settings}
      data: {dsn: "pg://u:{{ inline }}@db", whole: "{{ in_file }}", encoded: "{{ ('user:' ~ inline) | b64encode }}"}
- template: {src: settings.j2, dest: settings.ini}
- copy: {src: key.vault, dest: key.pem}
- {command: "ls {{ item | quote }} {{ item | urlencode }} {{ item | to_json }}", loop: ["{{ odd }}"]}
- set_stats: {data: {token: "{{ in_file }}"}}
- command: ls {{ lookup('file', 'vault-password') }} {{ lookup('password', 'generated') }}
- {command: ls CANARY-no-log, no_log: true}
- {command: "ls {{ item }}", loop: [CANARY-no-log-item], no_log: true}
- {debug: {var: CANARY_action_warning}, no_log: true}
- {debug: {msg: "{{ lookup('file', 'CANARY-lookup-warning', errors='warn') }}"}, no_log: true}
- {find: {paths: CANARY-module-warning}, no_log: true}
- uri: {url: 'http://127.0.0.1:{{ port }}/echo', headers: {Authorization: Bearer CANARY-header}, status_code: 201, return_content: true}
- uri: {url: 'http://127.0.0.1:{{ port }}/echo', url_username: me, url_password: CANARY-url, force_basic_auth: true, status_code: 201}
- {fail: {}, loop: [{headers: {authorization: CANARY-item-header}}]}
- shell: 'false -H "Authorization: Bearer CANARY-curl"'
- include_vars: broken.yml
- include_vars: broken-below.yml
`;

const FILES = {
  'vault-password': 'CANARY-vault-password',
  'vars.yml': `inline: !vault ${JSON.stringify(sealed('CANARY-inline'))}\nodd: !vault ${JSON.stringify(sealed(`é'"\\ CANARY&`))}`,
  'vault.yml': sealed('in_file: CANARY-vault-file'),
  'key.vault': sealed('-----BEGIN KEY-----\nCANARY-key-line\n-----END KEY-----\n'),
  generated: 'CANARY-generated',
  'secret.j2': 'kind: Secret\nmetadata: {name: rendered}\nstringData:\n  a: {{ password }}\n',
  'settings.j2': 'user = app\npassword = {{ inline }}\n',
  'settings.ini': 'user = app\npassword = CANARY-old-in-file\n',
  'broken.yml': 'db_pw: *CANARY-broken\n',
  'broken-below.yml': 'passwords:\n  db: @CANARY-below\n',
};

async function project(tasks) {
  const ns = await freshNamespace();
  const create = (plural, name, content) =>
    api('POST', `/api/v1/namespaces/${ns}/${plural}`, { metadata: { name }, ...content });
  for (const name of ['stored', 'read', 'looked-up'])
    await create('secrets', name, { stringData: { password: `CANARY-${name}` } });
  await create('configmaps', 'settings', { data: { dsn: 'pg://u:CANARY-old-in-map@db', whole: 'CANARY-old-whole' } });
  const { port, close } = await startWebServer();
  onTestFinished(close);
  const site = `
- hosts: localhost
  gather_facts: false
  ignore_errors: true
  vars: {ns: ${ns}, port: ${port}}
  vars_files: [vars.yml, vault.yml]
  module_defaults: {kubernetes.core.k8s: {namespace: ${ns}}}
  tasks: [import_tasks: tasks.yml, debug: {msg: the end}]`;
  return { ns, cwd: scratch({ ...FILES, 'site.yml': site, 'tasks.yml': tasks }) };
}

/** The canaries in a text, those in base64 too. */
function canariesIn(text) {
  const decoded = (text.match(/[\w+/]{12,}/g) ?? []).map((word) => Buffer.from(word, 'base64').toString());
  return [...new Set([text, ...decoded].join('\n').match(/CANARY[\w -]*/g))];
}

const RUN = ['site.yml', '--vault-password-file', 'vault-password', '--diff'];

test.for([
  [[]],
  [['--check', '-v']],
  [['-vvvv'], { ANSIBLE_CALLBACK_RESULT_FORMAT: 'yaml' }],
  [['--output', 'jsonl', '--ansible-version', '2.18']],
  [[], { ANSIBLE_STDOUT_CALLBACK: 'ansible.posix.json' }],
])('no secret is printed, logged or reported with %j', async ([flags, chosen]) => {
  const { ns, cwd } = await project(OF_MODULES + OF_THE_RUNNER);
  const env = {
    ANSIBLE_LOG_PATH: 'out/log',
    ANSIBLE_CALLBACKS_ENABLED: 'junit,profile_tasks',
    ANSIBLE_SHOW_CUSTOM_STATS: 'true',
    JUNIT_OUTPUT_DIR: 'out',
    ...chosen,
  };
  mkdirSync(join(cwd, 'out'));
  const { all, exitCode } = await playshift(['run', ...RUN, '--junit', 'out/junit.xml', ...flags], { cwd, env });
  const written = readdirSync(join(cwd, 'out')).map((name) => readFileSync(join(cwd, 'out', name), 'utf8'));
  expect([exitCode, written.length], all).toEqual([0, 3]);
  for (const text of [all, ...written]) expect(canariesIn(text), text.match(/.*CANARY.*/)?.[0]).toEqual([]);
  expect(all).toContain('the end');
  expect(all).toContain('pg://u:********@db');
  expect(all).toContain('A task with no_log gave a warning');
  if (flags.includes('--check')) return;
  const { data } = await api('GET', `/api/v1/namespaces/${ns}/configmaps/settings`);
  expect(data).toMatchObject({ dsn: 'pg://u:CANARY-inline@db', whole: 'CANARY-vault-file' });
});

test('debug shows what it is asked to, and what the author wrote in the open is not masked', async () => {
  const { cwd } = await project(`
- debug: {msg: "{{ inline }}"}
- debug: {var: in_file}
- {name: About CANARY-inline in the open, command: "true"}`);
  const { stdout } = await playshift(['run', ...RUN], { cwd });
  expect(canariesIn(stdout)).toEqual(['CANARY-inline', 'CANARY-vault-file', 'CANARY-inline in the open']);
});

describe('under wrap', () => {
  requirePrograms('ansible-playbook');

  test('our modules give Ansible no secret to print', async () => {
    const { cwd } = await project(OF_MODULES);
    const { all, exitCode } = await runIn(cwd, [...WRAP, 'ansible-playbook', ...RUN], { ANSIBLE_LOG_PATH: 'log' });
    expect(exitCode, all).toBe(0);
    // Ansible itself quotes the lines of the playbook around an error.
    const said = (all + readFileSync(join(cwd, 'log'), 'utf8')).replace(/^ *\d+ .*/gm, '');
    expect(canariesIn(said)).toEqual([]);
    expect(all).toContain('the end');
  });
});
