import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { certificate } from '../kubernetes/front.ts';
import { runIn } from '../support/ansible.ts';
import { cluster, uniqueName } from '../support/cluster.ts';
import { PLAYSHIFT, ROOT } from '../support/playshift.ts';
import { chart, configMap, startShelf, VERSIONS, workshop } from './support.ts';

// options.jsonl has what kubernetes.core 6.3 with Helm 3 registers for each task of options.yml. Where playshift differs
// on purpose, `playshift` has its values. It may add keys. RECORD=1 asks the ansible-playbook on PATH again.
const [TASKS, ANSWERS] = ['yml', 'jsonl'].map((type) => join(ROOT, `test/cases/helm/options.${type}`));
const tasks = readFileSync(TASKS, 'utf8')
  .split(/^(?=- )/m)
  .slice(1);

const LAMP = {
  'values.schema.json': '{"properties": {"colour": {"type": "string"}}}',
  'templates/all.yaml': configMap(
    '{{ .Release.Name }}-all',
    'all: {{ toJson .Values | quote }}',
    'id: "{{ .Values.id }}"',
  ),
  'templates/hook.yaml':
    'apiVersion: v1\nkind: ConfigMap\nmetadata: {name: desk-hook, annotations: {helm.sh/hook: pre-install}}\n',
  'templates/NOTES.txt': 'It is {{ .Values.colour }}.\n',
  'crds/bulb.yaml':
    'apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata: {name: never, labels: {made-by: lamp}}\n',
};

test.for(VERSIONS)(
  'with Helm %i, each option does what it does in kubernetes.core',
  { timeout: 900_000 },
  async (version, context) => {
    const recorded = () =>
      readFileSync(ANSWERS, 'utf8')
        .split('\n')
        .filter(Boolean)
        .map((line) => JSON.parse(line));
    if (process.env.RECORD && version === 3) {
      const earlier = recorded();
      const lines = (await answers(['ansible-playbook'], version, context)).map((result, at) => {
        const task = tasks[at].trim();
        const { playshift } = earlier[at]?.task === task ? earlier[at] : {};
        return `${JSON.stringify({ task, result, playshift })}\n`;
      });
      writeFileSync(ANSWERS, lines.join(''));
    }
    const ours = await answers([process.execPath, PLAYSHIFT, 'run'], version, context);
    expect(recorded().map(({ task }) => task)).toEqual(tasks.map((task) => task.trim()));
    for (const [at, { task, result, playshift }] of recorded().entries()) {
      const expected = { ...result, ...playshift };
      const actual = Object.fromEntries(Object.keys(expected).map((key) => [key, ours[at][key] ?? null]));
      expect.soft(actual, `${task} ${ours[at].failed ? ours[at].why : ''}`).toEqual(expected);
    }
  },
);

async function answers(runner, version, context) {
  const [identity, { server, token, ca }, ns] = [await certificate(), cluster(), uniqueName('helm')];
  const dependency = 'dependencies: [{name: lamp, version: 0.1.0, repository: "file://../lamp"}]';
  const { folder, env, helm } = workshop(version, context, {
    ...chart('lamp', LAMP),
    ...chart('stand', { 'Chart.yaml': `apiVersion: v2\nname: stand\nversion: 1.0.0\n${dependency}\n` }),
    ...identity,
    ca,
    'a.yml': 'shade: {cloth: linen}\nhosts: [{name: a}, {name: b}]\n',
    repaint: '#!/bin/sh\nexec sed s/white/gold/\n',
    'hello/plugin.yaml': 'name: hello\nversion: 0.1.0\ndescription: Says hello\ncommand: echo hello\n',
  });
  for (const number of ['0.1.0', '0.2.0', '0.3.0-rc.1'])
    await helm('package', 'lamp', '--version', number, '-d', 'repo');
  await helm('repo', 'index', 'repo');
  const [open, secure, locked] = await Promise.all(
    [undefined, identity, identity].map((tls) => startShelf(join(folder, 'repo'), tls)),
  );
  locked.login = 'reader:marten-7730';
  const body = tasks.map((task, at) => {
    const keywords = `register: r${at}, ignore_errors: true`;
    return task.startsWith('- {')
      ? task.replace(/\}\n$/, `, ${keywords}}\n`)
      : `${task}  ${keywords.replace(', ', '\n  ')}\n`;
  });
  const play = `hosts: localhost
gather_facts: false
collections: [kubernetes.core]
module_defaults:
  kubernetes.core.helm: {name: desk, namespace: "{{ ns }}", chart_ref: "{{ d }}/lamp"}
  kubernetes.core.helm_info: {name: desk, namespace: "{{ ns }}"}
tasks:
${body.join('')}- copy: {dest: "{{ d }}/answers.json", content: "{{ [${tasks.map((_, at) => `r${at}`)}] | to_json }}"}`;
  writeFileSync(join(folder, 'main.yml'), `-\n${play.replace(/^/gm, '  ')}\n`);
  const addresses = { open: open.url, secure: secure.url, locked: locked.url, registry: open.host, vault: locked.host };
  const variables = JSON.stringify({ d: folder, ns, server, token, ...addresses });
  const { all, exitCode } = await runIn(folder, [...runner, 'main.yml', '-e', variables], env);
  expect(exitCode, all).toBe(0);
  const text = readFileSync(join(folder, 'answers.json'), 'utf8').replace(
    /\d{4}-\d\d-\d\d [\d:.]+ [-+]\d{4} [-+\w]+/g,
    '$TIME',
  );
  return JSON.parse(text.replaceAll(folder, '$D').replaceAll(ns, '$NS').replaceAll(open.url, '$OPEN')).map(steady);
}

/** Of what is worded by helm or names a command, only the presence counts. A rendered manifest counts whole. */
function steady({ changed, failed, msg, status, stdout, stderr, command, rc, plugin_list, repo_name, repo_url }, at) {
  if (failed) return Object.defineProperty({ changed, failed }, 'why', { value: msg });
  const rendered = tasks[at].includes('helm_template') ? stdout.split('\n').filter(Boolean) : undefined;
  const [hasCommand, hasOutput] = [command, stdout ?? stderr].map((text) => (text === undefined ? undefined : true));
  const kept = { changed, failed, msg, rc, plugin_list, repo_name, repo_url, rendered, hasCommand, hasOutput };
  return { ...kept, status };
}
