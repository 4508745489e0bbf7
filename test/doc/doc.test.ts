import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Ajv } from 'ajv';
import { execa } from 'execa';
import { load } from 'js-yaml';
import { expect, test } from 'vitest';
import { schemas } from '#generated/schemas.js';
import { check } from '../../runner/check/check.ts';
import { editorSchema } from '../../runner/doc/editor-schema.ts';
import { generatedPages } from '../../runner/doc/pages.ts';
import { playshift, ROOT, scratch } from '../support/playshift.ts';

const validate = new Ajv({ strict: false }).compile(editorSchema());

test("the generated pages are current (if not, run 'npm run docs')", () => {
  const pages = generatedPages();
  for (const [path, text] of pages) expect(readFileSync(join(ROOT, path), 'utf8'), path).toBe(text);
  expect(readdirSync(join(ROOT, 'docs/reference')).filter((name) => !pages.has(`docs/reference/${name}`))).toEqual([]);
});

test.each(schemas.map((schema) => [schema.title, schema['x-examples']]))(
  'the examples of %s are right',
  async (_name, examples) => {
    expect(examples.length).toBeGreaterThan(0);
    expect(validate(examples), JSON.stringify(validate.errors)).toBe(true);
    const found = await check({ playbooks: ['main.json'], cwd: scratch({ 'main.json': JSON.stringify(examples) }) });
    // The files, roles, handlers and variables that an example names are the reader's.
    expect(
      found
        .sorted()
        .map(({ message }) => message)
        .filter((message) => !/^(Could not find|the role|No handler|Nothing in the project defines)/.test(message)),
    ).toEqual([]);
  },
);

test.each([
  ['- k8s: {state: "{{ s }}", wait: "yes", api: v1}', true],
  ['- {hosts: all, tasks: [{block: [{unknown.module.name: {a: 1}}, {shell: ls}]}]}', true],
  ['- k8s: {stat: present}', false],
  ['- {hosts: all, tasks: [{block: [{kubernetes.core.k8s: {state: gone}}]}]}', false],
  ['- oc_scale: {replicas: many}', false],
])('the editor schema judges %s', (text, valid) => {
  expect(validate(load(text))).toBe(valid);
});

test('doc shows a module by any of its names, and suggests one', async () => {
  const { stdout } = await playshift(['doc', 'kubernetes.core.k8s']);
  expect(stdout).toMatch(/ARGUMENTS[\s\S]*append_hash \(boolean\)[\s\S]*RESULTS[\s\S]*EXAMPLES/);
  expect((await playshift(['doc', 'oc_ojb'])).stderr).toContain("Did you mean 'oc_obj'?");
});

test.each([
  ['playshift che', 'check'],
  ['playshift run site.yml --sk', '--skip-tags'],
  ['playshift doc k8s_j', 'k8s_json_patch'],
])('bash completes %s', async (line, word) => {
  const { stdout: script } = await playshift(['completion']);
  const ask = `COMP_WORDS=(${line}); COMP_CWORD=${line.split(' ').length - 1}; _playshift; echo "$COMPREPLY"`;
  expect((await execa('bash', ['-c', `${script}\n${ask}`])).stdout).toBe(word);
});
