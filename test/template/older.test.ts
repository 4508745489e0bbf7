import { expect, test } from 'vitest';
import { toJson } from '../../modules/values/json.ts';
import { runPlaybook } from '../../runner/execute/run.ts';
import { authored } from '../../runner/template/authored.ts';
import { playshift, scratch } from '../support/playshift.ts';
import { templarWith } from '../support/templar.ts';

/** Each task's `msg`. */
async function messages(main, settings, files = {}) {
  const seen = [];
  const cwd = scratch({ 'main.yml': main, ...files });
  const onEvent = (event) => event.type === 'result' && seen.push(toJson(event.result.get('msg') ?? null));
  await runPlaybook({ playbooks: ['main.yml'], cwd, settings, onEvent });
  return seen.filter((message) => message !== null);
}

const OLDER = { ansibleVersion: '2.18' };

test('the flag wins over the variable, and ansible_version follows', async () => {
  const cwd = scratch({ 'main.yml': '- debug: {msg: "{{ ansible_version.minor }} {{ ansible_version.full }}"}' });
  const run = (flags, version) =>
    playshift(['run', 'main.yml', ...flags], { cwd, env: { PLAYSHIFT_ANSIBLE_VERSION: version } });
  expect((await run([], '2.18')).stdout).toContain('"18 2.18.0"');
  expect((await run(['--ansible-version', '2.20'], '2.18')).stdout).toContain('"20 2.20.3"');
  expect(await run([], '3')).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('must be 2.20, or 2.18') });
});

test("to_json's text stays text through a fact, and other text is read as data", async () => {
  const main = `
- set_fact: {kept: "{{ {'a': 1} | to_json }}", word: 'no', count: "{{ 1 + 1 }}"}
- debug: {msg: ["{{ kept }}", "{{ kept | trim }}", "{{ word }}", "{{ count }}"]}`;
  expect(await messages(main, OLDER)).toEqual([['{"a": 1}', { a: 1 }, false, '2']]);
});

test('a copy stands apart, but shares its members', async () => {
  const text = "{% set a = {'l': []} %}{% set b = a.copy() %}{{ b.l.append(1) }}{{ b.update(k=2) }}{{ a }}";
  expect(toJson(await templarWith('', { settings: OLDER }).render(authored(text)))).toEqual({ l: [1] });
});

test('jinja2_native keeps numbers, and reads any literal', async () => {
  const main = `- debug: {msg: ["{{ 1 + 1 }}", "{{ 1 }}0", "{{ 2 | string }}", "{{ 'None' }}", "{{ 'true' }}", "0{{ 7 }}"]}`;
  expect(await messages(main, { ...OLDER, jinja2Native: true })).toEqual([[2, 10, '2', null, 'true', '07']]);
});

test('data never becomes a template or an expression', async () => {
  const main = `
- set_fact: {list: "{{ lookup('file', 'list') }}", test: "{{ lookup('file', 'test') }}"}
- debug: {msg: "{{ list }}"}
- {debug: {msg: ran}, when: "{{ test }}", ignore_errors: true}
- {debug: {msg: ran}, when: "false or {{ test }}", ignore_errors: true}
- {debug: {msg: quoted}, when: "'{{ test }}' is search('or')"}
- {debug: {msg: counted}, when: "{{ test | length }} == 11 and ansible_run_tags == ['all']"}`;
  const untrusted = expect.stringContaining('untrusted');
  const files = { list: '["{{ 6 * 7 }}"]', test: "'' or 6 * 7" };
  expect(await messages(main, OLDER, files)).toEqual([['{{ 6 * 7 }}'], untrusted, untrusted, 'quoted', 'counted']);
});

test.for([
  ['{debug: {}, when: ansible_version}', true],
  ['{debug: {}, when: "{{ 1 + 1 }} == 2"}', true],
  ['{debug: {}, loop: "[{{ 1 }}, 2]"}', true],
  ['{debug: {msg: "{{ ports + [3] }}"}, vars: {ports: "[{{ 1 }}, 2]"}}', true],
  ['{debug: {msg: "{{ missing is string }}"}}', true],
  ['{debug: {msg: "{{ missing }}"}}', false],
  ['{debug: {}, loop: "{{ 1 }}, two"}', false],
])('the error of %s names 2.18 only if that avoids it', async ([task, isAvoided]) => {
  const [message] = await messages(`- ${task}`, {});
  expect(message).toContain('Task failed');
  expect(message.includes('--ansible-version 2.18')).toBe(isAvoided);
});

test('finding that out runs no command again', async () => {
  const main = `
- {debug: {}, when: "lookup('pipe', 'echo once >> calls; echo text')", ignore_errors: true}
- debug: {msg: "{{ lookup('file', 'calls') }}"}`;
  expect((await messages(main, {})).at(-1)).toBe('once');
});

const EXTENSIONS = { jinja2Extensions: ['jinja2.ext.do', 'jinja2.ext.loopcontrols'] };

test.for([
  ['{% set l = [1] %}{% do l.append(2) %}{{ l | join }}', '12'],
  [
    '{% for i in [1, 2, 3, 4] %}{% if i == 2 %}{% continue %}{% elif i == 4 %}{% break %}{% endif %}{{ i }},{% endfor %}',
    '1,3,',
  ],
  ['{% for i in "ab" %}{% for j in "xy" %}{{ i }}{{ j }}{% break %}{% endfor %};{% endfor %}', 'ax;bx;'],
  ["{% for i in 'ab' %}{{ lookup('pipe', 'echo ' ~ i) }}.{% break %}{% endfor %}", 'a.'],
])('jinja2_extensions allows %s', async ([text, expected]) => {
  expect(await templarWith('', { settings: EXTENSIONS, folder: scratch() }).render(authored(text))).toBe(expected);
  await expect(templarWith().render(authored(text))).rejects.toThrow('in the setting jinja2_extensions');
});

test('break needs a loop of its own', async () => {
  const text = '{% for i in [1] %}{% macro m() %}{% break %}{% endmacro %}{% endfor %}';
  await expect(templarWith('', { settings: EXTENSIONS }).render(authored(text))).rejects.toThrow(
    "'break' outside loop",
  );
});
