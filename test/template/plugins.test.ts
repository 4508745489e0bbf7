import { readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { toJson } from '../../modules/values/json.ts';
import { authored } from '../../runner/template/authored.ts';
import { encryptVault } from '../../runner/vault/cipher.ts';
import { playshift, scratch } from '../support/playshift.ts';
import { templarWith } from '../support/templar.ts';
import { startWebServer } from '../support/web-server.ts';

async function evaluate(expression, { vars = '', ...surroundings } = {}) {
  return toJson(await templarWith(vars, surroundings).render(authored(`{{ ${expression} }}`)));
}

describe('where Ansible fails or is wrong', () => {
  test.each([
    ["q('sequence', 'start=5 count=3 stride=-2')", ['5', '3', '1']],
    ["q('flattened', 1, 'None', 2)", [1, 'None', 2]],
    ["{'results': []} is changed", false],
    ['[100, 7, 33, 1, 9] | difference([9])', [1, 7, 33, 100]],
    ["['b', 'a'] | union(['c', 'a'])", ['b', 'a', 'c']],
    ["[3, 1.5, 2] | json_query('[sum(@), max(@), sort(@), ceil([1])]')", [6.5, 3, [1.5, 2, 3], 2]],
    ["[{'n': 'b'}, {'n': 'a'}] | json_query('min_by(@, &n).n')", 'a'],
    ["'10.0.0.1' | ipaddr('int') == '10.0.0.1' | ansible.netcommon.ipaddr('int')", true],
  ])('%s', async (expression, expected) => {
    expect(await evaluate(expression)).toEqual(expected);
  });
});

// From Python's bcrypt 5.0.
test.each([
  ['rounds=4', '$2b$04$123456789012345678901u5yLyHIE2JetWU67zG7qvtusQ2KIZhAa'],
  ["rounds=5, ident='2y'", '$2y$05$123456789012345678901uztUQIoyLDxaIUgJ.x54aS6eyLIVBeKi'],
])('bcrypt with %s', async (options, expected) => {
  expect(await evaluate(`'pw' | password_hash('bcrypt', '123456789012345678901u', ${options})`)).toBe(expected);
});

test.each([
  'range(30) | permutations',
  'range(100) | combinations(50)',
  'range(100) | product(repeat=9)',
  "q('sequence', 'count=1000000000')",
  "lookup('password', '/dev/null length=1000000000')",
  "'a' | comment(prefix_count=10 ** 12)",
])('%s is refused', async (expression) => {
  await expect(evaluate(expression)).rejects.toThrow(/the limit of/);
});

test.each([
  'secret | from_json',
  'secret | from_yaml',
  'secret | dict2items',
  'secret | combine({})',
  "secret | json_query('abs(@)')",
  "[{'a': secret}] | subelements('a')",
])('the error of %s does not quote the data', async (expression) => {
  const error = await evaluate(expression, { vars: "secret: '[hunter2: {'" }).catch((caught) => caught);
  expect(error.message).toMatch(/The filter plugin '\w+' failed/);
  expect(error.message).not.toContain('hunter2');
});

test('path filters and tests follow links', async () => {
  const folder = scratch({ 'real/file': '' });
  symlinkSync('real', join(folder, 'link'));
  symlinkSync('real/absent', join(folder, 'broken'));
  const vars = `{link: ${folder}/link, broken: ${folder}/broken}`;
  expect(await evaluate("[link ~ '/file', broken] | map('realpath')", { vars })).toEqual([
    `${folder}/real/file`,
    `${folder}/real/absent`,
  ]);
  const tests = '[link is link, link is directory, link is mount, broken is exists, broken is link_exists]';
  expect(await evaluate(tests, { vars })).toEqual([true, true, false, false, true]);
});

describe('the password lookup', () => {
  test('keeps a new password private', async () => {
    const folder = scratch();
    const password = await evaluate("lookup('password', 'secrets/db')", { folder });
    expect(readFileSync(join(folder, 'secrets/db'), 'utf8')).toBe(`${password}\n`);
    expect(readdirSync(join(folder, 'secrets'))).toEqual(['db']);
    expect(['secrets', 'secrets/db'].map((path) => statSync(join(folder, path)).mode & 0o777)).toEqual([0o700, 0o600]);
  });

  test('adds a salt to a stored password, so that its hash stays the same', async () => {
    const folder = scratch({ db: 'kept\r\n' });
    const hashed = () => evaluate("lookup('password', 'db encrypt=md5_crypt')", { folder });
    const first = await hashed();
    expect(readFileSync(join(folder, 'db'), 'utf8')).toBe(`kept salt=${first.split('$')[2]}\n`);
    expect(await hashed()).toBe(first);
  });
});

describe.each([
  ['a byte-order mark', (text) => `\ufeff${text}`],
  ['CRLF', (text) => text.replaceAll('\n', '\r\n')],
  ['no final newline', (text) => text.trimEnd()],
  ['blank lines', (text) => `\n${text}\n\n`],
])('a file with %s', (_name, save) => {
  test.each([
    ["q('csvfile', 'a', 'b', file='f', delimiter=',')", 'a,1\nb,"2"\n'],
    ["q('ini', 'a', 'b', file='f')", '[global]\na = 1\nb: 2\n'],
    ["q('ini', 'a', 'b', file='f', type='properties')", 'a=1\nb=2\n'],
  ])('gives the same for %s', async (expression, text) => {
    expect(await evaluate(expression, { folder: scratch({ f: save(text) }) })).toEqual(['1', '2']);
  });
});

test("the config lookup leaves to Ansible's what playshift's settings cannot answer", async () => {
  const foreignPlugins = { mayReplace: () => false, lookup: async (name) => (terms) => [name, ...terms] };
  const ask = (terms) => evaluate(`q('config', ${terms})`, { foreignPlugins, env: { ANSIBLE_FORKS: '9' } });
  expect(await ask("'DEFAULT_FORKS'")).toEqual([9]);
  expect(await ask("'COLOR_OK'")).toEqual(['ansible.builtin.config', 'COLOR_OK']);
  expect(await ask("'DEFAULT_FORKS', show_origin=true")).toEqual(['ansible.builtin.config', 'DEFAULT_FORKS']);
});

test("url leaves use_gssapi to Ansible's lookup", async () => {
  const foreignPlugins = { mayReplace: () => false, lookup: async (name) => (terms) => [name, ...terms] };
  const call = "q('url', 'http://127.0.0.1/', use_gssapi=true)";
  expect(await evaluate(call, { foreignPlugins })).toEqual(['ansible.builtin.url', 'http://127.0.0.1/']);
  await expect(evaluate(call, {})).rejects.toThrow('use_gssapi needs Ansible');
});

test.for([
  ['2.20', []],
  ['2.18', [expect.stringContaining('careful')]],
])('a pipe lookup has no input, and in %s its standard error gives %j', async ([ansibleVersion, expected]) => {
  const warnings = [];
  const surroundings = { folder: scratch(), settings: { ansibleVersion }, warn: (text) => warnings.push(text) };
  expect(await evaluate("lookup('pipe', 'cat; echo careful >&2; echo done')", surroundings)).toBe('done');
  expect(warnings).toEqual(expected);
});

test('the config lookup reads the environment', async () => {
  const env = { ANSIBLE_FORKS: '9', ANSIBLE_ROLES_PATH: '/a:/b' };
  const names = "'DEFAULT_FORKS', 'DEFAULT_ROLES_PATH', 'UNKNOWN'";
  expect(await evaluate(`q('config', ${names}, on_missing='skip')`, { env })).toEqual([9, ['/a', '/b']]);
  await expect(evaluate(`q('config', ${names})`, { env })).rejects.toThrow("No config definition exists for 'UNKNOWN'");
});

test('the url lookup', async () => {
  const { port, close } = await startWebServer();
  onTestFinished(close);
  const ask = (path, options = '') =>
    evaluate(`lookup('url', 'http://127.0.0.1:${port}/${path}', ${options})`, {
      env: { HOME: scratch(), ANSIBLE_LOOKUP_URL_AGENT: 'mine' },
    });
  expect(await ask('fresh')).toBe('payload');
  expect(await ask('fresh', 'split_lines=false')).toBe('payload\n');
  expect(await ask('private', "username='me', password='pw'")).toBe('welcome');
  expect(JSON.parse(await ask('redirect', "headers={'X-A': 1}")).headers).toMatchObject({
    'x-a': '1',
    'user-agent': 'mine',
  });
  await expect(ask('redirect', "follow_redirects='none'")).rejects.toThrow('HTTP Error 302');
  await expect(ask('absent')).rejects.toThrow('HTTP Error 404');
});

test('lookups and filters see the inventory, vaults and the action of a loop', async () => {
  const sealed = encryptVault(Buffer.from('hidden'), 'pw');
  const folder = scratch({
    pw: 'pw\n',
    'files/sealed': sealed,
    'files/found.yml': 'place: files\n',
    'vars/found.yml': 'place: vars\n',
    'site.yml': `
- hosts: localhost
  gather_facts: false
  vars:
    indirect: {key: "{{ settings.token }}"}
    settings:
      token: !vault |
${sealed.replace(/^(?=.)/gm, '        ')}
  tasks:
    - include_vars: "{{ item }}"
      with_first_found: ["{{ missing }}.yml", absent.yml, found.yml]
    - copy: {content: "{{ seen | to_json }}", dest: seen.json}
      vars:
        seen:
          place: "{{ place }}"
          hosts: "{{ q('inventory_hostnames', 'all:!b') }}"
          names: "{{ ['a', 'b'] | map('extract', hostvars, 'inventory_hostname') }}"
          file: "{{ q('file', 'sealed') + q('unvault', 'sealed') }}"
          encrypted: "{{ [settings.token is vault_encrypted, 'open' is vault_encrypted] }}"
          yaml: "{{ settings | to_yaml }}"
          brought: "{{ indirect | to_yaml }}"
`,
  });
  const run = await playshift(['run', '-i', 'a,b,c', '--vault-password-file', 'pw', 'site.yml'], { cwd: folder });
  expect(run.exitCode, run.all).toBe(0);
  expect(JSON.parse(readFileSync(join(folder, 'seen.json'), 'utf8'))).toEqual({
    place: 'vars',
    hosts: ['a', 'c'],
    names: ['a', 'b'],
    file: ['hidden', 'hidden'],
    encrypted: [true, false],
    brought: `key: !vault |\n${sealed.replace(/^(?=.)/gm, '  ')}`,
    yaml: `token: !vault |\n${sealed.replace(/^(?=.)/gm, '  ')}`,
  });
});
