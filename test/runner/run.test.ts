import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { HIDDEN_WARNING } from '../../modules/sdk/no-log.ts';
import { runPlaybook } from '../../runner/execute/run.ts';
import { encryptVault } from '../../runner/vault/cipher.ts';
import { playshift, scratch } from '../support/playshift.ts';
import { needPrograms, needRoot } from '../support/programs.ts';

const run = (files, ...flags) => playshift(['run', 'main.yml', ...flags], { cwd: scratch(files) });
const BOMB = [
  'a0: &a0 [x, x, x, x, x, x, x, x, x, x]',
  ...Array.from({ length: 9 }, (_, n) => `a${n + 1}: &a${n + 1} [${`*a${n}, `.repeat(10)}]`),
];

describe('bad input is refused with its cause and place', () => {
  test.each([
    ['broken YAML', '- debug:\n    msg: a: b\n', 4, /invalid YAML[\s\S]*main\.yml:2:\d+\n\n2 {5}msg: a: b\n +\^/],
    ['a no-break space', '- debug:\n    msg:\u00a0a\n    verbosity: 0\n', 4, /no-break space/],
    ['a pasted fence', '```yaml\n- debug:\n```\n', 4, /Markdown/],
    ['an unquoted template', '- debug:\n    msg: {{ a }}\n', 4, /must be quoted[\s\S]*main\.yml:2:10/],
    ['an undefined variable', '- debug:\n    msg: "{{ nope }}"\n', 2, /'nope' is undefined[\s\S]*main\.yml:2:/],
    [
      'a variable that refers to itself',
      '- debug: {var: a}\n  vars: {a: "{{ a }}"}\n',
      2,
      /[Rr]ecurs[\s\S]*main\.yml:2:/,
    ],
    ['an include of itself', '- include_tasks: main.yml\n', 4, /includes itself[\s\S]*main\.yml:1:3/],
    ['an import of itself', '- import_tasks: main.yml\n', 4, /includes itself[\s\S]*main\.yml:1:3/],
    ['a playbook that imports itself', '- import_playbook: main.yml\n', 4, /imports itself/],
    ['an alias bomb', BOMB.join('\n'), 4, /aliases expand to more than the limit[\s\S]*main\.yml:\d/],
    ['a runaway range', '- debug: {msg: "{{ range(10 ** 12) | list }}"}\n', 2, /limit[\s\S]*main\.yml:1:/],
    ['a misspelt keyword', '- debug:\n  wehn: true\n', 4, /Did you mean 'when'[\s\S]*main\.yml:2:3/],
    ['a misspelt module', '- debgu:\n', 4, /Did you mean 'debug'/],
    ['a condition that is no boolean', '- debug:\n  when: "\'text\'"\n', 2, /ALLOW_BROKEN_CONDITIONALS/],
    ['an unknown strategy', '- {hosts: localhost, strategy: mitogen, tasks: []}\n', 4, /mitogen[\s\S]*main\.yml:1:/],
    ['an unknown meta action', '- meta: flush\n', 4, /invalid meta action[\s\S]*main\.yml:1:/],
    [
      'an internal argument',
      '- ping: {_ansible_check_mode: false}\n',
      1,
      /reserved for internal use[\s\S]*main\.yml:1:/,
    ],
    ['two names for the user', '- {hosts: localhost, user: a, remote_user: b}\n', 4, /both 'user' and 'remote_user'/],
    [
      'a block in a block of handlers',
      '- {hosts: localhost, handlers: [block: [block: []]]}\n',
      4,
      /block as a handler/,
    ],
    ['end_role in a handler', '- {hosts: localhost, handlers: [meta: end_role]}\n', 4, /'end_role' from a handler/],
    ['an unknown loop', '- debug:\n  with_itmes: [1]\n', 2, /itmes[\s\S]*main\.yml:2:/],
  ])('%s', async (_name, playbook, exitCode, message) => {
    const done = await run({ 'main.yml': playbook });
    expect(done.all).toMatch(message);
    expect(done.all).not.toMatch(/^\s+at /m);
    expect(done.exitCode).toBe(exitCode);
  });

  test("an entry point outside its role's folder of tasks", async () => {
    const files = { 'roles/r/tasks/main.yml': '[]', 'roles/r/other.yml': '[]' };
    const { all, exitCode } = await run({ ...files, 'main.yml': '- include_role: {name: r, tasks_from: ../other}' });
    expect([exitCode, all]).toEqual([4, expect.stringContaining('not inside the expected role path')]);
  });

  test('an unsupported flag', async () => {
    const { stderr, exitCode } = await run({}, '--chek');
    expect([exitCode, stderr]).toEqual([
      2,
      expect.stringContaining("unsupported flag --chek. Did you mean '--check'?"),
    ]);
  });
});

describe('a host that is not local', () => {
  const play = (task) => ({
    'main.yml': `- hosts: all\n  gather_facts: false\n  tasks:\n    - debug: {msg: started}\n    - ${task}\n`,
  });

  test('is refused before the first task', async () => {
    const { all, exitCode } = await run(play('ping:'), '-i', 'far.example,');
    expect([exitCode, all.includes('started')]).toEqual([4, false]);
    expect(all).toContain("would reach 'far.example' by ssh");
  });

  test('is unreachable where that could not be seen in advance', async () => {
    const { all, exitCode } = await run(play('{ping: , when: 1 == 1}'), '-i', 'far.example,');
    expect([exitCode, all]).toEqual([4, expect.stringContaining('unreachable=1')]);
  });

  test('is called unreachable once more after the items of a loop', async () => {
    const { stdout } = await run(play('{ping: , when: 1 == 1, loop: [1]}'), '-i', 'far.example,');
    expect(stdout).toMatch(/^failed: .*\(item=1\).*\nfatal: \[far\.example\]: UNREACHABLE!/m);
  });

  test('may delegate to localhost', async () => {
    expect((await run(play('{ping: , delegate_to: localhost}'), '-i', 'far.example,')).all).toContain(
      'ok: [far.example -> localhost]',
    );
  });
});

test('no_log hides values in loops, errors, diffs and every report', async () => {
  const cwd = scratch({
    'main.yml': `- no_log: true
  ignore_errors: true
  block:
    - {command: "false {{ item }}", loop: [hush]}
    - {copy: {content: hush, dest: out}}
    - {debug: {msg: "hush {{ nope }}"}}
    - {debug: , loop: "{{ 'hush' }}"}
    - {debug: , when: "'hush' == 1"}
    - {include_tasks: more.yml, loop: [hush]}
- {fail: {msg: hush}, no_log: true}
`,
    'more.yml': '- debug: {var: item}\n',
  });
  for (const output of ['text', 'jsonl']) {
    const { all } = await playshift(
      ['run', 'main.yml', '-vvv', '--diff', '--output', output, '--junit', 'r.xml', '--slowest', '9'],
      { cwd },
    );
    expect(all).toContain('censored');
    expect(all + readFileSync(join(cwd, 'r.xml'), 'utf8')).not.toContain('hush');
  }
});

test('a no_log that renders as false does not hide the error of a condition', async () => {
  const { all } = await run({ 'main.yml': '- {debug: , when: nope, no_log: "{{ 1 > 2 }}"}' });
  expect(all).toContain("'nope' is undefined");
  expect(all).not.toContain('censored');
});

test('an error quotes neither a vault nor a password on its line', async () => {
  const files = {
    'main.yml': '- {include_vars: v.yml, ignore_errors: true}\n- uri: {url: "{{ nope }}", url_password: hush}\n',
    'v.yml': encryptVault(Buffer.from('a: hush: b\n'), 'key'),
    key: 'key\r\n',
  };
  const { all } = await run(files, '--vault-id', 'key');
  expect(all).toMatch(/v\.yml:1:[\s\S]*url_password: \*{8}/);
  expect(all).not.toContain('hush');
});

test('a result is never a template or an expression', async () => {
  const cwd = scratch({
    data: "{{ lookup('pipe', 'touch ran') }}",
    expression: "lookup('pipe', 'touch ran') == ''",
    'main.yml': `- {command: cat data, register: a}
- {command: cat expression, register: b}
- set_fact: {copied: "{{ a.stdout }}"}
- debug: {msg: "{{ copied }} {{ hostvars.localhost.copied }}"}
- ignore_errors: true
  block:
    - debug: {var: "{{ b.stdout }}"}
    - assert: {that: "{{ b.stdout_lines }}"}
    - {debug: , when: "{{ b.stdout }}"}
`,
  });
  expect((await playshift(['run', 'main.yml'], { cwd })).all).toContain('ignored=3');
  expect(existsSync(join(cwd, 'ran'))).toBe(false);
});

test('JSON lines and JUnit tell what happened', async () => {
  const cwd = scratch({ 'main.yml': '- {name: "a <b>", debug: }\n- {debug: , when: false}\n- fail: {msg: "x & y"}\n' });
  const { stdout } = await playshift(['run', 'main.yml', '--output=jsonl', '--junit', 'out/r.xml'], { cwd });
  const events = stdout.split('\n').map((line) => JSON.parse(line));
  expect(events.filter(({ event }) => event === 'result')).toMatchObject([
    { task: 'a <b>', status: 'ok', line: 1, result: { msg: 'Hello world!' } },
    { status: 'skipped' },
    { status: 'failed', error: { line: 3 } },
  ]);
  expect(events.at(-1).stats.localhost).toMatchObject({ ok: 1, failed: 1, skipped: 1 });
  expect(readFileSync(join(cwd, 'out/r.xml'), 'utf8')).toMatch(
    /tests="3" failures="1" errors="0" skipped="1"[\s\S]*a &#60;b&#62;[\s\S]*x &#38; y/,
  );
});

test('--start-at-task skips what comes before', async () => {
  const { stdout } = await run(
    { 'main.yml': '- {name: one, debug: }\n- {name: two, debug: }\n- {name: three, debug: }\n' },
    '--start-at-task',
    'tw*',
  );
  expect(stdout.match(/(?<=TASK \[)\w+/g)).toEqual(['two', 'three']);
});

test('the slowest task is listed first', async () => {
  const { stdout } = await run(
    { 'main.yml': '- {name: quick, debug: }\n- {name: slow, command: sleep 1}\n' },
    '--slowest',
    '1',
  );
  expect(stdout).toMatch(/Slowest tasks:\n +[\d.]+s {2}slow {2}\(.*main\.yml:2:3\)$/);
});

test('Ctrl-C stops the child process and prints the recap', async () => {
  const cwd = scratch({
    'main.yml': '- debug:\n- shell: echo $$ > pid.new; mv pid.new pid; exec sleep 100\n- debug: {msg: never}\n',
  });
  const running = playshift(['run', 'main.yml'], { cwd });
  const pid = await vi.waitFor(() => Number(readFileSync(join(cwd, 'pid'), 'utf8')), { timeout: 30_000 });
  running.kill('SIGINT');
  const { all, exitCode } = await running;
  expect([exitCode, all.includes('never')]).toEqual([99, false]);
  expect(all).toMatch(/PLAY RECAP.*\nlocalhost +: ok=1/);
  await vi.waitFor(() => expect(() => process.kill(pid, 0)).toThrow(), { timeout: 10_000 });
});

test.each(['linear', 'free'])('hosts run a task at once under the %s strategy', async (strategy) => {
  const meet = 'touch {{ inventory_hostname }}; until [ -e a ] && [ -e b ]; do sleep 0.05; done';
  const playbook = `- {hosts: all, gather_facts: false, strategy: ${strategy}, tasks: [{shell: "${meet}", timeout: 20}]}`;
  expect((await run({ 'main.yml': playbook }, '-i', 'a,b', '-c', 'local')).exitCode).toBe(0);
});

test('an inventory script gives hosts and variables', async () => {
  const inventory = `#!/bin/sh\necho '{"web": ["a"], "_meta": {"hostvars": {"a": {"x": "{{ 1 + 1 }}"}}}}'\n`;
  const { stdout } = await run(
    { inventory, 'main.yml': '- {hosts: web, gather_facts: false, tasks: [debug: var=x]}' },
    '-i',
    'inventory',
  );
  expect(stdout).toContain('"x": 2');
});

test('files with CRLF, a byte-order mark, and spaces and accents in their paths read as clean ones', async () => {
  const files = {
    'main.yml': '---\n- hosts: web\n  gather_facts: false\n  vars_files: [v.yml]\n  roles: [r]\n---\n',
    'v.yml': 'text: |\n  één\n  two\n',
    'ansible.cfg': '[defaults]\ninventory = hosts\nroles_path = my rôles\n',
    hosts: '[web]\na n=1\n[web:vars]\nansible_connection=local\n',
    'group_vars/web.yml': 'g: 0644\n',
    'extra.json': '{\n"e": 1e3\n}\n',
    'my rôles/r/tasks/main.yml':
      '- shell: |\n    echo "{{ n }} {{ g }} {{ e }}"\n    echo "{{ text }}"\n  register: r\n- debug: var=r.stdout_lines\n',
  };
  const saved = Object.entries(files).map(([name, text]) => [
    `Mes données/${name}`,
    `\ufeff${text.replaceAll('\n', '\r\n')}`,
  ]);
  const clean = await run(files, '-e', '@extra.json');
  expect(clean.stdout).toContain('"1 420 1000.0",\n        "één"');
  const cwd = join(scratch(Object.fromEntries(saved)), 'Mes données');
  expect((await playshift(['run', 'main.yml', '-e', '@extra.json'], { cwd })).all).toBe(clean.all);
});

describe('a run in this process', () => {
  const shown = async (files, options = {}) => {
    const results = [];
    const onEvent = (event) => event.type === 'result' && results.push(event.result);
    await runPlaybook({ playbooks: ['main.yml'], cwd: scratch(files), env: {}, onEvent, ...options });
    return results.at(-1)?.get('msg') ?? results.at(-1)?.get('censored');
  };

  test("finds a role by its path from the run's own folder", async () => {
    const files = { 'plays/site.yml': '- import_role: {name: own/r}', 'own/r/tasks/main.yml': '- debug: {msg: found}' };
    expect(await shown(files, { playbooks: ['plays/site.yml'] })).toBe('found');
  });

  test("hides a loop's own error under the no_log setting", async () => {
    const files = { 'main.yml': '- {debug: {}, loop: "{{ hunter2 }}"}' };
    expect(await shown(files)).toContain('hunter2');
    expect(await shown(files, { settings: { noLog: true } })).toContain('has been hidden');
  });

  const warnings = async (files) => {
    const heard = [];
    await shown(files, {
      inventory: ['hosts'],
      onEvent: (event) => event.type === 'warning' && heard.push(event.message),
    });
    return heard.join('\n');
  };

  test.for([
    ['hostvars', { debug: { msg: '{{ hostvars.localhost.noisy }}' } }],
    ['vars', { debug: { msg: '{{ vars.noisy }}' } }],
    ["a loop's list", { debug: {}, loop: ['{{ hostvars.localhost.noisy }}'] }],
    ['its name', { name: '{{ noisy }}', debug: {} }],
    ["a meta task's condition", { meta: 'end_host', when: 'noisy is none' }],
  ])('no_log hides the warning of a lookup that a task reaches through %s', async ([, task]) => {
    const hosts = `localhost\n[all:vars]\nnoisy={{ lookup('file', 'hunter2', errors='warn') }}\n`;
    const under = (no_log) => warnings({ hosts, 'main.yml': JSON.stringify([{ ...task, no_log }]) });
    expect(await under(false)).toContain('hunter2');
    expect(await under(true)).toBe(HIDDEN_WARNING);
  });

  test('warns of a handler whose name cannot be rendered', async () => {
    const handlers = [
      { name: '{{ unset }}', debug: {} },
      { name: 'plain', debug: {} },
    ];
    const tasks = [{ debug: {}, changed_when: true, notify: 'plain' }];
    const play = JSON.stringify([{ hosts: 'localhost', gather_facts: false, handlers, tasks }]);
    expect(await warnings({ hosts: '', 'main.yml': play })).toContain("Handler '{{ unset }}' is unusable");
  });

  test('under 2.18, a text that a template builds is a str, though the playbook holds it too', async () => {
    const main = `- {set_fact: {built: "{{ 79 + 1 }}", plain: web}, vars: {port: "80"}}
- debug: {msg: "{{ built | type_debug }} {{ plain | type_debug }}"}`;
    expect((await run({ 'main.yml': main }, '--ansible-version', '2.18')).stdout).toContain('str AnsibleUnicode');
  });

  test('a guarded loop over nothing is skipped, though its delegate is its item', async () => {
    const files = { 'main.yml': '- {debug: , loop: "{{ unset }}", when: unset is defined, delegate_to: "{{ item }}"}' };
    expect(await run(files)).toMatchObject({ exitCode: 0, stdout: expect.stringContaining('skipped=1') });
  });

  test.for([
    ['a list', '(x | default([])) + [item]', [['a'], ['a', 'b'], ['a', 'b', 'c']]],
    ['a list that grows in front', '[item] + x | default([])', [['a'], ['b', 'a'], ['c', 'b', 'a']]],
    ['a text', "x | default('') ~ item", ['a', 'ab', 'abc']],
    ['a dict', 'x | default({}) | combine({item: 1})', [{ a: 1 }, { a: 1, b: 1 }, { a: 1, b: 1, c: 1 }]],
    ['a dict that changes', 'x | default({}) | combine({0: item})', [{ 0: 'a' }, { 0: 'b' }, { 0: 'c' }]],
  ])('a registered loop gives every version of %s', async ([, grown, versions]) => {
    const tasks = [
      { set_fact: { x: `{{ ${grown} }}` }, loop: ['a', 'b', 'c'], register: 'r' },
      { debug: { msg: "{{ [r.results | map(attribute='ansible_facts.x'), x] | to_json }}" } },
    ];
    expect(JSON.parse(await shown({ 'main.yml': JSON.stringify(tasks) }))).toEqual([versions, versions.at(-1)]);
  });

  test.for([
    ['True', true],
    ['true', 'true'],
    ['None', null],
    ['0644', '0644'],
    ['10.0.0.1', '10.0.0.1'],
    ['0x10', 16],
    ['80,443', [80, 443]],
    ["('a', '{{ 1 + 1 }}') # two", ['a', 2]],
    ['(1)', 1],
    ["[b'raw', set(), ...]", ['raw', [], '...']],
    ['a,b', 'a,b'],
    ['', ''],
  ])('reads %j in an INI inventory as Python does', async ([written, value]) => {
    const files = { hosts: `localhost\n[all:vars]\nx=${written}\n`, 'main.yml': '- debug: {msg: ["{{ x }}"]}' };
    expect(await shown(files, { inventory: ['hosts'] })).toEqual([value]);
  });

  test.for([
    ['a vault saved with a byte-order mark', `\ufeff${encryptVault(Buffer.from('plain'), 'word')}`, 'plain'],
    ["a comment that holds a vault's header", '# $ANSIBLE_VAULT;', '# $ANSIBLE_VAULT;'],
  ])('copies %s', async ([, saved, copied]) => {
    const tasks = `- copy: {src: saved, dest: ./out}\n- debug: {msg: "{{ lookup('pipe', '/bin/cat out') }}"}`;
    expect(await shown({ saved, word: 'word', 'main.yml': tasks }, { vaultIds: ['word'] })).toBe(copied);
  });
});

describe('become', () => {
  const PLAYBOOK = `- {shell: 'echo "$(id -un) $MARK"', become: true, become_user: nobody, environment: {MARK: kept}, args: {chdir: /}, register: r}\n- debug: var=r.stdout\n`;

  test('runs the module as the other user', async (context) => {
    needRoot(context);
    needPrograms(context, 'sudo');
    expect((await run({ 'main.yml': PLAYBOOK })).all).toContain('"nobody kept"');
  });

  test('gives sudo its password on standard input, and nowhere else', async () => {
    const sudo =
      '#!/bin/sh\nread -r word; [ "$word" = hush ] || exit 9\ncase "$*" in *hush*) exit 8;; esac\nwhile [ "$1" != -- ]; do shift; done; shift; exec "$@"\n';
    const { all } = await run(
      { 'main.yml': PLAYBOOK, sudo },
      '-vvv',
      '-e',
      'ansible_become_password=hush ansible_become_exe=./sudo',
    );
    expect(all).toContain(' kept"');
    expect(all).not.toContain('hush');
  });
});

test.each([true, false])('any_errors_fatal of %s ignores a fact that the failed task would have set', async (fatal) => {
  const tasks = [
    {
      set_fact: { fatal: !fatal },
      when: "inventory_hostname == 'a'",
      failed_when: true,
      any_errors_fatal: '{{ fatal }}',
    },
    { debug: { msg: 'went on' } },
  ];
  const play = { hosts: 'all', connection: 'local', gather_facts: false, vars: { fatal }, tasks };
  const { stdout, exitCode } = await run({ 'main.yml': JSON.stringify([play]) }, '-i', 'a,b');
  expect([exitCode, stdout.includes('"msg": "went on"')]).toEqual([2, !fatal]);
});

describe('where Ansible loses a failure or runs too much, the runner does not', () => {
  const play = (tasks) => ({ 'main.yml': JSON.stringify([{ hosts: 'all', gather_facts: false, tasks }]) });
  const hosts = ['-i', 'a,b', '-c', 'local'];

  test('end_play after a failed host exits with 2', async () => {
    const failing = { block: [{ block: [{ fail: null, when: "inventory_hostname == 'a'" }] }, { meta: 'end_play' }] };
    expect((await run(play([failing]), ...hosts)).exitCode).toBe(2);
  });

  test('an item that cannot run fails a loop that has failed_when', async () => {
    const task = { debug: { msg: '{{ item.name }}' }, loop: [{ name: 'x' }, {}], failed_when: false };
    expect((await run(play([task]), ...hosts)).exitCode).toBe(2);
  });

  test('end_role ends a role that imports another', async () => {
    const files = {
      ...play([{ include_role: { name: 'outer' } }, { debug: { msg: 'after the role' } }]),
      'roles/outer/tasks/main.yml': '[{meta: end_role}, {import_role: {name: inner}}, {fail: null}]',
      'roles/inner/tasks/main.yml': '[{fail: null}]',
    };
    const { all, exitCode } = await run(files, ...hosts);
    expect([exitCode, all.includes('after the role')]).toEqual([0, true]);
  });
});

test("a loop's arguments are registered, and kept out of the reports", async () => {
  const tasks = [
    { stat: { path: '/{{ "un" + "told" }}' }, loop: [1], register: 'r' },
    { assert: { that: 'r.results[0].invocation.module_args.path | length == 7' } },
    { shell: 'true', loop: [1], register: 'r' },
    { assert: { that: 'r.results[0].invocation.module_args._uses_shell' } },
  ];
  const { all, exitCode } = await run({ 'main.yml': JSON.stringify(tasks) }, '--output', 'jsonl');
  expect([exitCode, all.includes('untold')]).toEqual([0, false]);
});

test('throttle holds under the free strategy', async () => {
  const tasks = [{ shell: 'mkdir lock && sleep 0.1 && rmdir lock', throttle: 1 }];
  const files = { 'main.yml': JSON.stringify([{ hosts: 'all', gather_facts: false, strategy: 'free', tasks }]) };
  const { all, exitCode } = await run(files, '-i', 'a,b,c', '-c', 'local');
  expect(exitCode, all).toBe(0);
});

test('a job whose module crashes gives what the module printed', async () => {
  const tasks = [
    { crash: {}, async: 60, poll: 1, register: 'awaited', ignore_errors: true },
    { crash: {}, async: 60, poll: 0, register: 'job' },
    {
      async_status: { jid: '{{ job.ansible_job_id }}' },
      register: 'asked',
      until: 'asked.finished',
      retries: 300,
      delay: 0.1,
      ignore_errors: true,
    },
    {
      assert: { that: ['item is failed', "item.stderr_lines == ['boom']", "item.data | trim == 'out'"] },
      loop: ['{{ awaited }}', '{{ asked }}'],
    },
  ];
  const files = {
    'main.yml': JSON.stringify(tasks),
    'library/crash': '#!/bin/sh\n# WANT_JSON\necho out; echo boom >&2; exit 3\n',
  };
  const { all, exitCode } = await run(files, '-e', 'ansible_async_dir=jobs');
  expect(exitCode, all).toBe(0);
});
