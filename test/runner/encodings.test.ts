import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runPlaybook } from '../../runner/execute/run.ts';
import { encryptVault } from '../../runner/vault/cipher.ts';
import { scratch } from '../support/playshift.ts';

const latin1 = (text) => Buffer.from(text, 'latin1');
const VARS = latin1('password: sésame\n');

async function run(files, options = {}) {
  const cwd = scratch({ 'main.yml': '- debug: {}', ...files });
  const problems = [];
  const onEvent = (event) => problems.push((event.type === 'error' ? event : event.problem)?.message ?? '');
  const { exitCode } = await runPlaybook({ playbooks: ['main.yml'], cwd, onEvent, ...options });
  return { cwd, exitCode, problems: problems.join('') };
}

test.for([
  ['main.yml', { 'main.yml': latin1('- debug: {msg: é}') }],
  ['v.yml', { 'v.yml': VARS }, { extraVars: ['@v.yml'] }],
  ['v.yml', { 'v.yml': Buffer.from('\ufeffa: b', 'utf16le') }, { extraVars: ['@v.yml'] }],
  ['v.yml', { 'v.yml': encryptVault(VARS, 'word'), word: 'word' }, { extraVars: ['@v.yml'], vaultIds: ['word'] }],
  ['v.yml', { 'v.yml': VARS, 'main.yml': '- include_vars: v.yml' }],
  ['all.yml', { 'group_vars/all.yml': VARS }],
  ['hosts', { hosts: latin1('localhost a=é') }, { inventory: ['hosts'] }],
  ['hosts', { hosts: `#!/bin/sh\nprintf '{"all": {"vars": {"a": "\\351"}}}'` }, { inventory: ['hosts'] }],
  ['ansible.cfg', { 'ansible.cfg': latin1('[defaults]\nansible_managed = é') }],
  ['t.j2', { 't.j2': VARS, 'main.yml': '- template: {src: t.j2, dest: out}' }],
  ['a.csv', { 'a.csv': latin1('k\té'), 'main.yml': `- debug: {msg: "{{ lookup('csvfile', 'k', file='a.csv') }}"}` }],
  [
    'a.ini',
    { 'a.ini': latin1('[global]\nk=é'), 'main.yml': `- debug: {msg: "{{ lookup('ini', 'k', file='a.ini') }}"}` },
  ],
  ['kept', { kept: latin1('é'), 'main.yml': `- debug: {msg: "{{ lookup('password', 'kept') }}"}` }],
])('%s is refused by name if it is not UTF-8 (%#)', async ([name, files, options]) => {
  const { exitCode, problems } = await run(files, options);
  expect(problems).toContain(`${name} is not UTF-8 text: save it as UTF-8`);
  expect(exitCode).not.toBe(0);
});

const BYTES = Buffer.from('efbbbf30820afffe00c328eda080f09f9880800d0a80efbbbf', 'hex');

test.for([
  `'${BYTES.toString('base64')}' | b64decode`,
  "lookup('file', 'binary')",
  "lookup('file', 'binary') | b64encode | b64decode",
  "lookup('file', 'sealed')",
  'value',
])('the bytes of %s reach copy unchanged', async (expression) => {
  // The password is bytes too.
  const sealed = encryptVault(BYTES, '\udce9\udcff');
  const main = `- copy: {content: "{{ ${expression} }}", dest: out}\n  vars: {value: !vault ${JSON.stringify(sealed)}}`;
  const { cwd } = await run({ 'main.yml': main, binary: BYTES, sealed, word: latin1('éÿ\n') }, { vaultIds: ['word'] });
  expect(readFileSync(join(cwd, 'out'))).toEqual(BYTES);
});
