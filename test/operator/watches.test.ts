import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { parseDuration } from '../../modules/operator/duration.ts';
import { describeError } from '../../modules/values/errors.ts';
import { concurrencyOf, verbosityOf, watchedNamespaces } from '../../runner/operator/options.ts';
import { readWatches } from '../../runner/operator/watches/watches.ts';
import { playshift, scratch } from '../support/playshift.ts';

const GOOD = { group: 'a.test', version: 'v1', kind: 'Shop', role: 'app' };
const LOOPBACK = [
  '--metrics-bind-address=0',
  '--health-probe-bind-address=0',
  '--proxy-port=0',
  '--metrics-api-port=0',
];

function projectOf(entries, files = {}) {
  const text = typeof entries === 'string' ? entries : JSON.stringify(entries);
  return scratch({
    'watches.yaml': text,
    'roles/app/tasks/main.yml': '[]',
    'site.yml': '- hosts: localhost',
    ...files,
  });
}

function read(entries, { env = {}, files = {} } = {}) {
  const [cwd, warnings] = [projectOf(entries, files), []];
  const watches = readWatches('watches.yaml', { cwd, env: { HOME: cwd, ...env } }, (message) => warnings.push(message));
  return { cwd, warnings, watches, watch: watches[0] };
}

describe('watches.yaml', () => {
  test('has the defaults of ansible-operator', () => {
    const { watch, cwd } = read([{ ...GOOD, group: '' }]);
    expect(watch).toMatchObject({
      apiVersion: 'v1',
      content: { type: 'role', path: join(cwd, 'roles/app') },
      vars: {},
      periodMs: 0,
      manageStatus: true,
      watchDependentResources: true,
      watchClusterScopedResources: false,
      watchAnnotationsChanges: false,
      snakeCaseParameters: true,
      markUnsafe: false,
      blacklist: [],
      finalizer: undefined,
    });
  });

  test('takes variables from the environment, and keeps unset ones in braces', () => {
    const vars = { a: `\${WORD}s`, b: '$WORD', c: '$UNSET', d: `\${toString}`, e: '^a$' };
    expect(read([{ ...GOOD, vars }], { env: { WORD: 'jam' } }).watch.vars).toEqual({
      a: 'jams',
      b: 'jam',
      c: `\${UNSET}`,
      d: `\${toString}`,
      e: '^a$',
    });
  });

  test('reads keys in any case, YAML 1.1 booleans, a byte-order mark and CRLF', () => {
    const text =
      '\ufeff---\r\n- Version: v1\r\n  KIND: Shop\r\n  role: app\r\n  managestatus: no\r\n  vars: {day: 2026-01-02}\r\n---\r\n';
    expect(read(text)).toMatchObject({
      warnings: [],
      watch: { kind: 'Shop', manageStatus: false, vars: { day: '2026-01-02' } },
    });
  });

  test('ignores an unknown key, with a hint', () => {
    const { warnings } = read([{ ...GOOD, manageStatu: false, maxRunnerArtifacts: 3 }]);
    expect(warnings).toEqual([expect.stringMatching(/'manageStatu' is ignored.*manageStatus/)]);
  });

  test('a playbook beats a role, and a finalizer with only vars runs the usual one', () => {
    const { watch, cwd } = read([{ ...GOOD, playbook: 'site.yml', finalizer: { name: 'a.test/f', vars: { a: 1 } } }]);
    expect([watch.content, watch.finalizer.content]).toEqual(
      Array(2).fill({ type: 'playbook', path: join(cwd, 'site.yml') }),
    );
  });

  test.each([
    ['a.b.app', {}, '.ansible/collections/ansible_collections/a/b/roles/app'],
    ['a.b.app', { ANSIBLE_COLLECTIONS_PATH: 'none:mine' }, 'mine/ansible_collections/a/b/roles/app'],
    ['app', { ANSIBLE_ROLES_PATH: 'none:mine' }, 'mine/app'],
    ['app', { ANSIBLE_ROLES_PATH: 'mine' }, 'mine/roles/app'],
    ['app', { ANSIBLE_ROLES_PATH: 'none' }, 'roles/app'],
  ])('finds the role %s with %o at %s', (role, env, path) => {
    const { watch, cwd } = read([{ ...GOOD, role }], { env, files: { [`${path}/tasks/main.yml`]: '[]' } });
    expect(watch.content.path).toBe(join(cwd, path));
  });

  test('takes an absolute role as it is', () => {
    const role = scratch();
    expect(read([{ ...GOOD, role }]).watch.content.path).toBe(role);
  });

  test.each([
    [{ matchLabels: { tier: 'gold' } }, [true, false, false]],
    [{ matchExpressions: [{ key: 'tier', operator: 'In', values: ['gold', 'tin'] }] }, [true, true, false]],
    [{ matchExpressions: [{ key: 'tier', operator: 'NotIn', values: ['gold'] }] }, [false, true, true]],
    [{ matchExpressions: [{ key: 'tier', operator: 'Exists' }] }, [true, true, false]],
    [{ matchExpressions: [{ key: 'tier', operator: 'DoesNotExist' }] }, [false, false, true]],
    [{}, [true, true, true]],
  ])('the selector %j', (selector, expected) => {
    const { selects } = read([{ ...GOOD, selector }]).watch;
    expect([{ tier: 'gold' }, { tier: 'tin' }, undefined].map(selects)).toEqual(expected);
  });

  test.each([
    [[GOOD, GOOD], 'a.test/v1, Kind=Shop is watched twice'],
    [[{ ...GOOD, kind: '' }], 'must have a kind'],
    [[{ ...GOOD, version: null }], 'must have a version'],
    [[{ ...GOOD, role: 'ap' }], "the role 'ap' was not found"],
    [[{ ...GOOD, role: '' }], 'must have a role or a playbook'],
    [[{ ...GOOD, playbook: 'none.yml' }], 'none.yml was not found'],
    [[{ ...GOOD, finalizer: { role: 'app' } }], 'a finalizer must have a name'],
    [[{ ...GOOD, finalizer: { name: 'a.test/f' } }], 'a finalizer must have a role, a playbook or vars'],
    [[{ ...GOOD, reconcilePeriod: 5 }], "reconcilePeriod must be a duration such as 30s or 1h30m, got '5'"],
    [[{ ...GOOD, markUnsafe: 'yes' }], 'markUnsafe must be true or false, got str'],
    [[{ ...GOOD, blacklist: ['Secret'] }], 'blacklist must be a list of mappings'],
    [[{ ...GOOD, selector: { matchExpressions: [{ key: 'a', operator: 'In' }] } }], 'the operator In needs values'],
    [[{ ...GOOD, selector: { matchExpressions: [{ key: 'a', operator: 'Is' }] } }], 'operator must be In'],
    [GOOD, 'must be a list'],
    [['Shop'], 'a watch must be a mapping'],
  ])('refuses %j, with the place', (entries, message) => {
    let error = '';
    try {
      read(entries);
    } catch (thrown) {
      error = describeError(thrown);
    }
    expect(error).toMatch(/watches\.yaml:1:\d+: /);
    expect(error).toContain(message);
  });
});

test.each([
  ['1h30m', 5_400_000],
  ['1.5s', 1500],
  ['.5ms500us', 1],
  ['-2s', -2000],
  ['0', 0],
  ['5', undefined],
  ['', undefined],
  ['s', undefined],
  ['1d', undefined],
  ['1s ', undefined],
  ['1s2', undefined],
])('the duration %j is %s ms', (text, milliseconds) => expect(parseDuration(text)).toBe(milliseconds));

test.each([
  [{}, 4, 2],
  [{ 'WORKER_SHOP_MY-APP_TEST': '6', 'ANSIBLE_VERBOSITY_SHOP_MY-APP_TEST': '0' }, 6, 0],
  [{ 'WORKER_SHOP_MY-APP_TEST': '6', 'MAX_CONCURRENT_RECONCILES_SHOP_MY-APP_TEST': '9' }, 9, 2],
  [{ 'MAX_CONCURRENT_RECONCILES_SHOP_MY-APP_TEST': '0', 'ANSIBLE_VERBOSITY_SHOP_MY-APP_TEST': '8' }, 4, 2],
  [{ 'MAX_CONCURRENT_RECONCILES_SHOP_MY-APP_TEST': 'many' }, 4, 2],
])("a kind's variables %o beat the flags", (env, concurrency, verbosity) => {
  const [kind, options] = [
    { kind: 'Shop', group: 'my-app.test' },
    { env, concurrency: 4, verbosity: 2 },
  ];
  expect([concurrencyOf(kind, options), verbosityOf(kind, options)]).toEqual([concurrency, verbosity]);
});

test('WATCH_NAMESPACE is a trimmed list', () => {
  expect([' a, b ,,a', ' '].map((text) => watchedNamespaces({ WATCH_NAMESPACE: text }))).toEqual([['a', 'b'], []]);
});

describe('the operator does not start', () => {
  test.each([
    [
      [],
      { 'roles/app/tasks/main.yml': '- debug:\n- k8z: {}\n' },
      /main\.yml:2:3: couldn't resolve module\/action 'k8z'/,
    ],
    [['--watches-file', 'none.yaml'], {}, /none\.yaml was not found/],
    [['--metrics-require-rbac'], {}, /needs --metrics-secure/],
    [['--enable-leader-election=True'], {}, /needs --leader-election-id/],
    [['--reconcile-period=soon'], {}, /--reconcile-period takes a duration/],
    [['--ansible-args', '--step'], {}, /--ansible-args: unsupported flag --step/],
    [['--with', 'crds'], {}, /--with needs --sandbox/],
  ])('with %j and %j', async (args, files, message) => {
    const { exitCode, stderr } = await playshift(['operator', 'run', ...LOOPBACK, ...args], {
      cwd: projectOf([GOOD], files),
    });
    expect([exitCode, JSON.parse(stderr)]).toMatchObject([
      1,
      { level: 'error', error: expect.stringMatching(message) },
    ]);
  });

  test('and says so in the format that the zap flags choose', async () => {
    const args = ['operator', ...LOOPBACK, '--zap-devel', '--zap-time-encoding=millis'];
    const { stderr } = await playshift(args, { cwd: projectOf([GOOD, GOOD]) });
    expect(stderr).toMatch(/^\d{13}\tERROR\tcmd\tThe operator cannot run\t\{"error":/);
  });
});

describe('playshift check', () => {
  const findings = async (path, cwd) =>
    JSON.parse((await playshift(['check', '--json', path], { cwd })).stdout).findings;

  test("checks what a watches file runs, and finds the project's roles from any playbook", async () => {
    const cwd = projectOf(
      [{ ...GOOD, markUnsave: true, finalizer: { name: 'a.test/f', playbook: 'playbooks/end.yml' } }],
      {
        'playbooks/end.yml': '- hosts: localhost\n  roles: [sweep]\n',
        'roles/app/tasks/main.yml': '- requeue_after: {tim: 5s}\n',
        'roles/sweep/tasks/main.yml': '- debug: {msg: "{{ 1 | nothing }}"}\n',
      },
    );
    const places = new Set((await findings('watches.yaml', cwd)).map(({ severity, file }) => `${severity} ${file}`));
    expect([...places]).toEqual([
      'error roles/app/tasks/main.yml',
      'error roles/sweep/tasks/main.yml',
      'warning watches.yaml',
    ]);
  });

  test("reads a folder's watches.yaml", async () => {
    expect(await findings('.', projectOf([{ ...GOOD, role: 'none' }]))).toMatchObject([
      { severity: 'error', file: 'watches.yaml' },
    ]);
  });
});
