import { join } from 'node:path';
import { expect, test } from 'vitest';
import { toJson } from '../../modules/values/json.ts';
import { runPlaybook } from '../../runner/execute/run.ts';
import { encryptVault } from '../../runner/vault/cipher.ts';
import { scratch } from '../support/playshift.ts';

const vault = (text) => `!vault ${JSON.stringify(encryptVault(Buffer.from(text), 'word'))}`;

/** Runs main.yml in this process, and gives each task's `msg`. */
async function messages(files, options = {}) {
  const seen = [];
  await runPlaybook({
    playbooks: ['main.yml'],
    cwd: scratch({ password: 'word', ...files }),
    vaultIds: ['password'],
    onEvent: (event) => event.type === 'result' && seen.push(toJson(event.result.get('msg') ?? null)),
    ...options,
  });
  return seen;
}

const together = (first, second) => Promise.all([first(), second()]);
const inTurn = async (first, second) => [await first(), await second()];

test.for([inTurn, together])('a text is not trusted because another run holds it: %o', async (order) => {
  const tasks = `- {debug: {msg: ran}, when: "{{ lookup('file', 'condition') }}"}`;
  const [holder, other] = await order(
    () => messages({ condition: '6 > 5', 'main.yml': `- debug: {msg: 6 > 5}\n${tasks}` }),
    () => messages({ condition: '6 > 5', 'main.yml': tasks }),
  );
  expect(holder).toEqual(['6 > 5', 'ran']);
  expect(other).toEqual([expect.stringContaining('untrusted')]);
});

test.for([inTurn, together])("one run's vault does not show in another: %o", async (order) => {
  const main = (value) => `
- debug: {msg: ["{{ settings | to_yaml }}", "{{ user is vault_encrypted }}"]}
  vars: {user: ${value}, settings: {user: "{{ user }}"}}`;
  const [[holder], [other]] = await order(
    () => messages({ 'main.yml': main(vault('postgres')) }),
    () => messages({ 'main.yml': main('postgres') }),
  );
  expect(holder).toEqual([expect.stringContaining('$ANSIBLE_VAULT'), true]);
  expect(other).toEqual(['{user: postgres}\n', false]);
});

test('a plain value stays plain in to_yaml, though a vault of the same run holds its text', async () => {
  const main = `
- debug: {msg: "{{ secret }} {{ settings | to_yaml }} {{ {'user': user} | to_yaml }}"}
  vars: {secret: ${vault('postgres')}, user: postgres, settings: {user: "{{ user }}"}}`;
  expect(await messages({ 'main.yml': main })).toEqual(['postgres {user: postgres}\n {user: postgres}\n']);
});

test('a filter that gives another order at each call never swaps one vault value for another', async () => {
  const main = `
- debug: {msg: "{{ ([a, b, 'one'] * 20) | shuffle | sort | join }}"}
  vars: {a: ${vault('one')}, b: ${vault('two')}}`;
  expect(await messages({ 'main.yml': main })).toEqual(['one'.repeat(40) + 'two'.repeat(20)]);
});

test('runs at the same time each have their own folder and environment', async () => {
  const main = `
- debug:
    msg:
      - "{{ 'one.txt' is file }}"
      - "{{ '*.txt' | fileglob }}"
      - "{{ '.' | realpath == playbook_dir }}"
      - "{{ playbook_dir | relpath }}"
      - "{{ lookup('config', 'DEFAULT_FORKS') }}"
      - "{{ [lookup('env', 'WHO'), '$WHO' | expandvars, lookup('pipe', 'echo $WHO'), '~' | expanduser] }}"
      - "{{ lookup('kustomize', binary_path=playbook_dir ~ '/kustomize') }}"`;
  const run = (who, forks) => () =>
    messages(
      {
        'main.yml': main,
        [`${who}.txt`]: '',
        'ansible.cfg': `[defaults]\nforks = ${forks}`,
        kustomize: '#!/bin/sh\nprintf %s *.txt',
      },
      { env: { ...process.env, WHO: who, HOME: join('/home', who) } },
    );
  expect(await together(run('one', 7), run('two', 8))).toEqual([
    [[true, ['one.txt'], true, '.', 7, ['one', 'one', 'one', '/home/one'], 'one.txt']],
    [[false, ['two.txt'], true, '.', 8, ['two', 'two', 'two', '/home/two'], 'two.txt']],
  ]);
});

test('JSON variables may mark a text as unsafe, or as a vault', async () => {
  const variables = {
    alerts: [{ text: { __ansible_unsafe: '{{ $labels.pod }} is down' } }],
    check: { __ansible_unsafe: '7 > 6' },
    token: { __ansible_vault: encryptVault(Buffer.from('opened'), 'word') },
    title: '{{ token }}!',
  };
  const main = `
- debug: {msg: "{{ alerts[0].text }}, {{ title }}"}
- {debug: {msg: ran}, when: "{{ check }}"}`;
  const expected = ['{{ $labels.pod }} is down, opened!', expect.stringContaining('untrusted')];
  const text = JSON.stringify(variables).replace('{', '{"ratio": NaN, ');
  expect(await messages({ 'main.yml': main, extravars: text }, { extraVars: ['@extravars'] })).toEqual(expected);
  expect(await messages({ 'main.yml': main }, { extraVars: [text] })).toEqual(expected);
});

test("a relative PYTHONPATH starts at the run's folder", async () => {
  const files = {
    'main.yml': '- include_role: {name: acme.tools.greet}',
    'lib/ansible_collections/acme/tools/roles/greet/tasks/main.yml': '- debug: {msg: found}',
  };
  expect(await messages(files, { env: { ...process.env, PYTHONPATH: 'lib' } })).toContain('found');
});

test('now() and strftime use the TZ of their run', async () => {
  const main = `
- debug:
    msg:
      - "{{ '%F %R %z' | strftime(0) }}"
      - "{{ ((now() - now(utc=true)).total_seconds() / 60) | round | int }}"`;
  const run = (TZ) => messages({ 'main.yml': main }, { env: { ...process.env, TZ } });
  expect(await Promise.all(['Asia/Kolkata', ':Etc/GMT+3', 'Nowhere'].map(run))).toEqual([
    [['1970-01-01 05:30 +0530', 330]],
    [['1969-12-31 21:00 -0300', -180]],
    [['1970-01-01 00:00 +0000', 0]],
  ]);
});

test("date facts and a file's times use the TZ of their task", async () => {
  const main = `
- {setup: {gather_subset: ['!all', '!min', date_time]}, environment: {TZ: Asia/Tokyo}}
- {file: {path: stamped, state: touch, modification_time: '197001020900.00'}, environment: {TZ: JST-9}}
- {stat: {path: stamped}, register: stamped}
- debug: {msg: "{{ ['tz', 'tz_dst', 'tz_offset'] | map('extract', ansible_date_time) + [stamped.stat.mtime] }}"}`;
  expect((await messages({ 'main.yml': main })).at(-1)).toEqual(['JST', 'JST', '+0900', 86_400]);
});

test('a vault value stays encrypted in to_yaml after set_fact, a loop and hostvars, and a plain one like it stays plain', async () => {
  const cases = {
    "d | combine({'z': 1})": ['k'],
    "d | combine({'k': 'hi'})": [],
    "{'k': 'hi'} | combine({'k': s})": ['k'],
    "{'n': d} | combine({'n': {'z': s}}, recursive=true)": ['k', 'z'],
    whole: ['k'],
    "merged | combine({'y': 'hi'})": ['k', 'z'],
    written: ['k'],
    "{'k': lone, 'p': plain}": ['k'],
    "{'k': hostvars.localhost.lone, 'p': hostvars.localhost.plain}": ['k'],
    'whole | dict2items | items2dict': ['k'],
    looped: ['k'],
    paired: ['k'],
    "{'k': listed[0], 'p': listed[1]}": ['k'],
    '(listed + [])': ['-'],
  };
  const main = `
- hosts: localhost
  gather_facts: false
  vars: {s: ${vault('hi')}, d: {k: "{{ s }}", p: hi}}
  tasks:
    - set_fact:
        whole: "{{ d }}"
        merged: "{{ d | combine({'z': s}) }}"
        written: {k: "{{ s }}", p: hi}
        listed: ["{{ omit }}", "{{ s }}", hi]
        lone: "{{ s }}"
        plain: "{{ s ~ '' }}"
    - set_fact: {looped: "{{ looped | default({}) | combine({['k', 'p'][at]: item}) }}"}
      loop: "{{ listed }}"
      loop_control: {index_var: at}
    - set_fact: {paired: "{{ paired | default({}) | combine({item.key: item.value}) }}"}
      with_dict: "{{ d }}"
    - debug: {msg: ${JSON.stringify(Object.keys(cases).map((value) => `{{ ${value} | to_nice_yaml }}`))}}`;
  const texts = (await messages({ 'main.yml': main })).at(-1);
  expect(texts.map((text) => text.match(/[\w-](?=:? +!vault)/g) ?? [])).toEqual(Object.values(cases));
  expect(texts.at(-1)).toMatch(/^- !vault[\s\S]*\n- hi\n$/);
});
