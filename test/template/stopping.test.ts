import { EventEmitter, once } from 'node:events';
import { createServer } from 'node:net';
import { afterAll, expect, test } from 'vitest';
import { matchesGlob } from '../../modules/sdk/files/glob.ts';
import { toJson } from '../../modules/values/json.ts';
import { runPlaybook } from '../../runner/execute/run.ts';
import { authored } from '../../runner/template/authored.ts';
import { playshift, scratch } from '../support/playshift.ts';
import { templarWith } from '../support/templar.ts';

const HOPELESS = `${'a'.repeat(60)}!`;
/** Each would keep a core busy for minutes or for ever. */
const BUSY_TEMPLATES = [
  `{{ '${HOPELESS}' is match('^(a+)+$') }}`,
  `{{ '${HOPELESS}' | regex_replace('(a|aa)*$(?<!!)', '') }}`,
  "{{ ('a' * 100000) | regex_search('.*.*.*.*b') }}",
  '{% set all = range(100000) | list %}{% for i in all %}{{ all | sum }}{% endfor %}',
  '{% set all = range(100000) | list %}{% for i in all if all | sum < 0 %}{% endfor %}',
  "{{ ([range(100000) | list] * 100000) | map('sum') | list }}",
  "{{ 'word' | password_hash('sha512', rounds=10000000) }}",
];
const HEAT = {
  heat_template_version: '2018-08-31',
  parameters: { p: { type: 'string', default: HOPELESS, constraints: [{ allowed_pattern: '(a+)+$' }] } },
};
const talker = createServer((socket) => socket.on('error', () => undefined).end(HOPELESS)).listen(0, '127.0.0.1');
await once(talker, 'listening');
afterAll(() => void talker.close());
const BUSY_TASKS = [
  ...BUSY_TEMPLATES.map((msg) => ({ debug: { msg } })),
  { debug: {}, when: `'${HOPELESS}' is search('^(a+)+$')` },
  { lineinfile: { path: 'text', regexp: '^(a+)+$', line: 'x' } },
  { blockinfile: { path: 'text', insertafter: '^(a+)+$', block: 'x' } },
  { replace: { path: 'text', regexp: '^(a+)+$' } },
  { find: { paths: '.', contains: '^(a+)+$' } },
  { wait_for: { path: 'text', search_regex: '^(a+)+$' } },
  { wait_for: { port: talker.address().port, search_regex: '^(a+)+$' } },
  { assemble: { src: '.', dest: 'whole', regexp: '^(a+)+$' } },
  { include_vars: { dir: '.', files_matching: '^(a+)+$' } },
  { include_vars: { dir: '.', ignore_files: ['^(a+)+'], ignore_unknown_extensions: true } },
  { heat_resolve: { template: HEAT } },
  { debug: { msg: '{{ heat | heat_resolve }}' }, vars: { heat: HEAT } },
  { debug: { msg: "{{ lookup('ini', '(a+)+$', file='keys.ini', re=true) }}" } },
  { debug: { msg: "{{ lookup('inventory_hostnames', '~(a+)+$') }}" } },
];

function start(tasks, options) {
  const cwd = scratch({
    'main.yml': JSON.stringify(tasks),
    text: HOPELESS,
    [HOPELESS]: '',
    'keys.ini': `[global]\n${HOPELESS}=1`,
    hosts: `localhost ansible_connection=local\n${HOPELESS}`,
  });
  return runPlaybook({ playbooks: ['main.yml'], inventory: ['hosts'], cwd, ...options });
}

test.for(BUSY_TASKS)('a busy run lets another finish, and its signal ends it: %j', async (task) => {
  const stop = new AbortController();
  const events = new EventEmitter();
  const busy = start([task], { signal: stop.signal, onEvent: ({ type }) => type === 'task' && events.emit(type) });
  await once(events, 'task');
  expect((await start([{ command: 'true' }])).exitCode).toBe(0);
  stop.abort(new Error('enough'));
  expect((await busy).exitCode).toBe(99);
});

test.for([
  ['hosts', '~(a+)+$', undefined],
  ['--limit', 'all', '~(a+)+$'],
])('a signal ends a pattern of %s', async ([, hosts, limit]) => {
  const stop = new AbortController();
  setTimeout(() => stop.abort(new Error('enough')), 150);
  expect((await start([{ hosts, tasks: [] }], { limit, signal: stop.signal })).exitCode).toBe(99);
});

test('a glob with many stars does not backtrack', () => {
  expect(['*b', '*!', 'a!', ''].map((end) => matchesGlob(HOPELESS, '*a'.repeat(25) + end))).toEqual([
    false,
    true,
    true,
    false,
  ]);
});

test.for([0, 3, 8])('timeout ends busy task %i', async (index) => {
  const results = [];
  const onEvent = (event) => event.type === 'result' && results.push(toJson(event.result));
  await start([{ ...BUSY_TASKS[index], timeout: 1 }], { onEvent });
  expect(results).toMatchObject([{ failed: true, timedout: { period: 1 } }]);
});

test('a pattern that is slow but ends gives its answer, from the built command too', async () => {
  const msg = `{{ ('${'a'.repeat(24)}! aab') | regex_findall('(?:a+)+b|!') | join }}`;
  const { stdout } = await playshift(['run', 'main.yml'], {
    cwd: scratch({ 'main.yml': JSON.stringify([{ debug: { msg } }]) }),
  });
  expect(stdout).toContain('"msg": "!aab"');
});

test.for([
  ["'a' is match('(' * 5000 ~ 'a' ~ ')' * 5000)", 'nested more than'],
  ["'a' is match('(?:a|b)?' * 100000)", 'cannot run this pattern'],
  ["('ab' * 20000000) is match('(?:(a)|(b))*$')", 'cannot run this pattern'],
])('a pattern too deep for the engine says so: %s', async ([expression, message]) => {
  await expect(templarWith().render(authored(`{{ ${expression} }}`))).rejects.toThrow(message);
});

test('a set_fact loop keeps only the newest of a growing list and dict', async () => {
  const set_fact = { d: '{{ d | default({}) | combine({item: 1}) }}', l: '{{ l | default([]) + [item] }}' };
  const tasks = [
    { set_fact, loop: '{{ range(2500) | list }}' },
    { assert: { that: 'd | list == l and l | length == 2500' } },
  ];
  const cwd = scratch({ 'main.yml': JSON.stringify(tasks) });
  // Every version of the two would take 150 MB.
  const { stdout } = await playshift(['run', 'main.yml'], { cwd, env: { NODE_OPTIONS: '--max-old-space-size=48' } });
  expect(stdout).toMatch(/ok=2 .*failed=0/);
});
