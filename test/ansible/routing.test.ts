import { renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { catalog } from '#generated/catalog.js';
import { schemas } from '#generated/schemas.js';
import {
  localPlay,
  NO_COLLECTIONS,
  play,
  requireCollection,
  requirePrograms,
  runIn,
  WRAP,
} from '../support/ansible.ts';
import { PLAYSHIFT, playshift, scratch } from '../support/playshift.ts';

requirePrograms('ansible-playbook');

const MODULES = catalog.filter(({ family }) => family !== 'builtin');

/** Tasks that pass only if each name reaches our module: no other suggests a spelling. */
const reachesOurs = (...names) => `tasks:
${names.map((name, index) => `- {${name}: {namespac: x}, register: r${index}, ignore_errors: true}`).join('\n')}
- assert: {that: ["'Did you mean' in item.msg"], quiet: true}
  loop: "{{ [${names.map((_, index) => `r${index}`)}] }}"
`;

const THEIRS = '#!/bin/sh\n# WANT_JSON\necho \'{"msg": "theirs"}\'\n';

test('short and full names reach ours with neither the collections nor the Python client installed', async () => {
  const names = ['k8s', 'k8s_exec', 'k8s_facts', 'ansible.legacy.k8s_info', 'oc_obj', 'playshift.core.oc_scale'];
  const full = ['kubernetes.core.k8s', 'community.kubernetes.k8s_info', 'community.okd.k8s', 'redhat.openshift.k8s'];
  const folder = scratch({
    'site.yml': localPlay(reachesOurs(...names, ...full, 'operator_sdk.util.k8s_status')),
    'python/kubernetes.py': 'raise ImportError',
  });
  await play(folder, { flags: ['-i', 'localhost,'], env: { ...NO_COLLECTIONS, PYTHONPATH: join(folder, 'python') } });
});

test("ours wins over a copy beside the playbook and a namesake in library/, but for helm, and the copy's other modules work", async () => {
  const copy = 'plays/collections/ansible_collections/kubernetes/core';
  const folder = scratch({
    [`${copy}/plugins/modules/k8s`]: THEIRS,
    [`${copy}/plugins/modules/other`]: THEIRS,
    [`${copy}/meta/runtime.yml`]: 'action_groups: {k8s: [k8s]}',
    'plays/library/oc_obj': THEIRS,
    'plays/library/helm': THEIRS,
    'plays/site.yml': localPlay(`module_defaults: {group/kubernetes.core.k8s: {contex: x}}
${reachesOurs('k8s', 'kubernetes.core.k8s', 'oc_obj')}
- {helm: {}, register: own, failed_when: "own.msg != 'theirs'"}
- {kubernetes.core.other: {}, register: other}
- assert: {that: ["other.msg == 'theirs'", "'contex,' in r0.msg", "'contex,' in r1.msg"]}`),
  });
  await play(folder, { playbook: 'plays/site.yml', flags: ['-i', 'localhost,'] });
});

test("after eval, the user's ansible.cfg, plugins and collections work beside our filters", async () => {
  const folder = scratch({
    'ansible.cfg': '[defaults]\ninventory = hosts\ncollections_path = mine\nvars_plugins = vars\nlibrary = lib\n',
    hosts: 'localhost',
    'lib/legacy': THEIRS,
    'mine/ansible_collections/acme/tools/plugins/modules/yedit': THEIRS,
    'vars/colour.py': `from ansible.plugins.vars import BaseVarsPlugin
class VarsModule(BaseVarsPlugin):
    def get_vars(self, loader, path, entities): return {"colour": "red"}`,
    'site.yml': localPlay(`vars:
  map: {kind: ConfigMap, metadata: {name: x}, data: {}}
  broken: {kind: ConfigMap, metadata: {name: "{{ absent }}"}}
tasks:
- {legacy: {}, register: legacy}
- {yedit: {}, collections: [acme.tools], register: own}
- {name: "Named {{ map | k8s_config_resource_name }}", debug: {msg: "{{ 'a' | heat_str_replace }}"}, register: bad, ignore_errors: true}
- {debug: {msg: "{{ broken | k8s_config_resource_name }}"}, register: undefined_name, ignore_errors: true}
- assert:
    that:
    - legacy.msg == 'theirs' and own.msg == 'theirs' and colour == 'red'
    - map | kubernetes.core.k8s_config_resource_name == 'x-62ctbmbfd2'
    - "'$a' | playshift.core.heat_str_replace({'$a': 'é'}) == 'é'"
    - "'%n%' | heat_repeat(for_each={'%n%': ['a', 'b']}) == ['a', 'b']"
    - "'missing required argument' in bad.msg"
    - "'is undefined' in undefined_name.msg"`),
  });
  const script = 'eval "$("$1" "$2" env)"; shift 2; exec "$@"';
  const output = await play(folder, { prefix: ['sh', '-c', script, 'sh', process.execPath, PLAYSHIFT] });
  expect(output).toContain('TASK [Named x-62ctbmbfd2]');
  expect(output).not.toMatch(/WARNING.*playshift/);
});

test('modules that borrow an action of kubernetes.core still work', async (context) => {
  const folder = scratch({
    'site.yml': localPlay(`vars: {ansible_python_interpreter: "{{ ansible_playbook_python }}"}
${reachesOurs('kubernetes.core.k8s', 'community.okd.k8s')}
- {community.okd.openshift_adm_groups_sync: {}, register: sync, ignore_errors: true}
- assert: {that: "sync.msg == 'missing required arguments: sync_config'"}`),
  });
  await requireCollection(context, 'community.okd');
  await play(folder);
});

test.each(['kubernetes.core.k8s', 'oc_obj'])('an ad hoc %s is ours', async (name) => {
  const command = [...WRAP, 'ansible', 'all', '-i', 'localhost,', '-c', 'local', '-m', name, '-a', 'namespac=x'];
  expect((await runIn(scratch(), command)).all).toContain("Did you mean 'namespace'?");
});

describe('the written overlay', () => {
  requirePrograms('ansible-runner');

  test('works under ansible-runner after a move, though a collections path is put first as AWX does', async () => {
    const folder = scratch({
      'checkout/site.yml': localPlay(reachesOurs('kubernetes.core.k8s', 'oc_obj')),
      'requirements/ansible_collections/kubernetes/core/plugins/modules/k8s': THEIRS,
    });
    const { stdout } = await playshift(['env', '--write', 'playshift'], { cwd: join(folder, 'checkout') });
    writeFileSync(join(folder, 'checkout/ansible.cfg'), stdout);
    renameSync(join(folder, 'checkout'), join(folder, 'project'));
    const env = { ANSIBLE_COLLECTIONS_PATH: join(folder, 'requirements') };
    const { all, exitCode } = await runIn(folder, ['ansible-runner', 'run', '.', '-p', 'site.yml'], env);
    expect(exitCode, all).toBe(0);
    expect(all).toContain('ok=3');
  });
});

test('ansible-galaxy installs the collection, whose modules run and have documentation', async () => {
  const folder = scratch({ 'site.yml': localPlay(reachesOurs('playshift.core.k8s')) });
  const env = { ANSIBLE_COLLECTIONS_PATH: join(folder, 'installed') };
  const { stdout: archive } = await playshift(['env', '--collection', 'out'], { cwd: folder });
  const installed = await runIn(folder, ['ansible-galaxy', 'collection', 'install', '--offline', archive], env);
  expect(installed.exitCode, installed.all).toBe(0);
  const names = MODULES.map(({ name }) => `playshift.core.${name}`);
  const documented = JSON.parse((await runIn(folder, ['ansible-doc', '--json', ...names], env)).stdout);
  for (const { name } of MODULES) {
    const { properties } = schemas.find(({ title }) => title === name);
    expect(Object.keys(documented[`playshift.core.${name}`].doc.options).sort()).toEqual(
      Object.keys(properties).sort(),
    );
  }
  const shown = await runIn(folder, ['ansible-doc', ...names], { ...env, PAGER: 'cat' });
  expect(shown).toMatchObject({ exitCode: 0, stderr: '', stdout: expect.stringContaining('append_hash') });
  await play(folder, { prefix: [], env });
});
