import { cpSync, existsSync, readdirSync, readFileSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Session } from '../../modules/sdk/session.ts';
import { runPlaybook } from '../../runner/execute/run.ts';
import { secretsOf } from '../../runner/vault/secrets.ts';
import { ROOT, scratch } from '../support/playshift.ts';

// store.yml, with the files in which ansible-core 2.20 and 2.18 cached its facts.
const RECORDED = join(ROOT, 'test/cases/fact-cache');
const SHOW = `- hosts: localhost
  gather_subset: ['!all', '!min']
  tasks:
    - debug: {msg: "{{ [numbers, day, moment, braces, token] | map('default', '-') | join(' ') }}"}
`;
const STORED =
  "{'whole': 7, 'half': 2.0, 'flags': [True, None]} 2020-01-02 2020-01-02 03:04:05+01:00 {{ 6 * 7 }} topsecret";
const FORGOTTEN = { gathered: true, shown: '- - - - -' };

function project(settings = '') {
  const cwd = scratch({
    'ansible.cfg': `[defaults]\ngathering = smart\nfact_caching = jsonfile\nfact_caching_connection = facts\n${settings}`,
    'store.yml': readFileSync(join(RECORDED, 'store.yml'), 'utf8'),
    'show.yml': SHOW,
    'clear.yml': '- meta: clear_facts',
    word: 'pw',
  });
  const run = async (playbook, options = {}) => {
    const heard = { gathered: false };
    const onEvent = (event) => {
      if (event.type === 'task' && event.task.module === 'setup') heard.gathered = true;
      if (event.type === 'result' && event.result.has('msg')) heard.shown = event.result.get('msg');
      if (event.type === 'warning' || event.type === 'error') heard[event.type] = event.message;
    };
    await runPlaybook({ playbooks: [playbook], cwd, env: {}, onEvent, ...options });
    return heard;
  };
  return { cwd, run, store: (options = {}) => run('store.yml', { vaultIds: ['word'], ...options }) };
}

test.for(['Ansible', 'playshift'])(
  'facts that %s cached spare the gathering, and a secret stays one',
  async (writer) => {
    const { cwd, run, store } = project();
    if (writer === 'Ansible') cpSync(RECORDED, join(cwd, 'facts'), { recursive: true });
    else await store();
    const session = new Session();
    const secrets = secretsOf(session);
    expect(await run('show.yml', { session })).toEqual({ gathered: false, shown: STORED });
    expect(secrets.has('topsecret')).toBe(true);
  },
);

test("the file is Ansible's without the tags, and only its owner may read it", async () => {
  const { cwd, store } = project('fact_caching_prefix = lab-');
  await store();
  const untagged = (path) =>
    JSON.parse(JSON.parse(readFileSync(path, 'utf8')).__payload__, (_, value) => (value?.tags ? value.value : value));
  const file = join(cwd, 'facts/lab-s1_localhost');
  expect(untagged(file)).toEqual(untagged(join(RECORDED, 's1_localhost')));
  expect(statSync(file).mode & 0o777).toBe(0o600);
});

test("under 2.18 the file is that release's, and a vault in it stays sealed", async () => {
  const { cwd, run } = project();
  const settings = { ansibleVersion: '2.18' };
  cpSync(RECORDED, join(cwd, 'facts'), { recursive: true });
  writeFileSync(join(cwd, 'again.yml'), '- set_fact: {cacheable: true, day: 2020-01-02}');
  expect(await run('show.yml', { settings, vaultIds: ['word'] })).toEqual({
    gathered: false,
    shown: expect.stringContaining('2020-01-02T03:04:05+01:00 {{ 6 * 7 }} topsecret'),
  });
  utimesSync(join(cwd, 'facts/localhost'), 1, Date.now() / 1000 - 60);
  await run('again.yml', { settings });
  expect(Date.now() - statSync(join(cwd, 'facts/localhost')).mtimeMs).toBeLessThan(59_000);
  expect(readFileSync(join(cwd, 'facts/localhost'), 'utf8')).toBe(readFileSync(join(RECORDED, 'localhost'), 'utf8'));
});

test.for([
  ['', FORGOTTEN],
  ['fact_caching_timeout = 200000', { gathered: false, shown: STORED }],
  ['fact_caching_timeout = 0', { gathered: false, shown: STORED }],
])('facts of two days ago with the setting %j', async ([setting, expected]) => {
  const { cwd, run, store } = project(setting);
  await store();
  const then = Date.now() / 1000 - 2 * 86_400;
  utimesSync(join(cwd, 'facts/s1_localhost'), then, then);
  expect(await run('show.yml')).toEqual(expected);
});

test('clear_facts removes the file', async () => {
  const { cwd, run, store } = project();
  await store();
  await run('clear.yml');
  expect(readdirSync(join(cwd, 'facts'))).toEqual([]);
});

test('a damaged file is named, and --flush-cache mends it', async () => {
  const { cwd, run, store } = project();
  await store();
  writeFileSync(join(cwd, 'facts/s1_localhost'), '{"__pay');
  expect((await run('show.yml')).error).toMatch(/s1_localhost cannot be read.*--flush-cache/s);
  expect(await run('show.yml', { flushCache: true })).toEqual(FORGOTTEN);
});

test('a run that only predicts neither writes nor flushes', async () => {
  const { cwd, run, store } = project();
  await store({ sparesCache: true });
  expect(existsSync(join(cwd, 'facts'))).toBe(false);
  await store();
  expect(await run('show.yml', { sparesCache: true, flushCache: true })).toEqual(FORGOTTEN);
  expect((await run('show.yml')).shown).toBe(STORED);
});

test("a host's name cannot lead out of the folder", async () => {
  const { cwd, run } = project();
  writeFileSync(
    join(cwd, 'far.yml'),
    '- {set_fact: {a: 1, cacheable: true}, delegate_to: /../../x, delegate_facts: true}',
  );
  await run('far.yml');
  expect(readdirSync(join(cwd, 'facts'))).toEqual(['s1_%2F..%2F..%2Fx']);
});

test('a folder that cannot be made gives a warning, and the run goes on', async () => {
  const { cwd, run } = project();
  writeFileSync(join(cwd, 'facts'), '');
  expect(await run('show.yml')).toEqual({ ...FORGOTTEN, warning: expect.stringContaining('facts cannot be cached') });
});
