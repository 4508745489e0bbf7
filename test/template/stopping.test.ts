import { EventEmitter, once } from 'node:events';
import { expect, test } from 'vitest';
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
const BUSY_TASKS = [
  ...BUSY_TEMPLATES.map((msg) => ({ debug: { msg } })),
  { debug: {}, when: `'${HOPELESS}' is search('^(a+)+$')` },
  { lineinfile: { path: 'text', regexp: '^(a+)+$', line: 'x' } },
  { blockinfile: { path: 'text', insertafter: '^(a+)+$', block: 'x' } },
  { replace: { path: 'text', regexp: '^(a+)+$' } },
  { find: { paths: '.', contains: '^(a+)+$' } },
  { wait_for: { path: 'text', search_regex: '^(a+)+$' } },
];

function start(tasks, options) {
  const cwd = scratch({ 'main.yml': JSON.stringify(tasks), text: HOPELESS });
  return runPlaybook({ playbooks: ['main.yml'], cwd, ...options });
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
