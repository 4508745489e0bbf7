import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { inspect } from 'node:util';
import { expect, test } from 'vitest';
import { runPlaybook } from '../../runner/execute/run.ts';
import { authored } from '../../runner/template/authored.ts';
import { encryptVault } from '../../runner/vault/cipher.ts';
import { scratch } from '../support/playshift.ts';
import { templarWith } from '../support/templar.ts';

const VARS = `secret: !vault ${JSON.stringify(encryptVault(Buffer.from('hush'), 'word'))}\nboth: ["{{ secret }}", hush]\n`;

test('a registered result, an added host and a grown fact keep a vault value', async () => {
  const main = `
- {debug: {msg: "{{ secret }}"}, register: told}
- {debug: {var: both}, register: shown}
- {debug: {msg: "{{ item }}"}, loop: "{{ both }}", register: looped}
- add_host: {name: other, token: "{{ secret }}"}
- {set_fact: {grown: "{{ grown | default([]) + [item] }}"}, loop: "{{ both * 3 }}"}
- copy: {content: "{{ all | map('select', 'vault_encrypted') | map('length') | to_json }}", dest: out}
  vars:
    all:
    - ["{{ told.msg }}"]
    - "{{ shown.both }}"
    - "{{ looped.results | map(attribute='msg') }}"
    - "{{ looped.results | map(attribute='item') }}"
    - ["{{ hostvars.other.token }}"]
    - "{{ grown }}"
`;
  const cwd = scratch({ 'main.yml': main, 'vars.yml': VARS, word: 'word' });
  const events = [];
  const onEvent = (event) => events.push(event);
  await runPlaybook({ playbooks: ['main.yml'], cwd, extraVars: ['@vars.yml'], vaultIds: ['word'], onEvent });
  expect(readFileSync(join(cwd, 'out'), 'utf8')).toBe('[1, 1, 1, 1, 1, 3]');
  expect(inspect(events, { depth: null })).not.toContain('ANSIBLE_VAULT');
});

test('a shuffle moves each mark with its text', async () => {
  const text = "{{ ([both + [1]] * 50) | map('shuffle') | map('select', 'vault_encrypted') | map('length') | unique }}";
  expect(await templarWith(VARS).render(authored(text))).toEqual([1]);
});
