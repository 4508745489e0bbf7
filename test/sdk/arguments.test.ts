import { Ajv2020 } from 'ajv/dist/2020.js';
import { describe, expect, test } from 'vitest';
import { defineModule, ModuleFailure } from '../../modules/sdk/module.ts';
import { callModule } from '../support/call.ts';

const schema = {
  title: 'sample',
  type: 'object',
  additionalProperties: false,
  properties: {
    name: { type: 'string', 'x-aliases': ['n'] },
    path: { type: 'string', 'x-path': true },
    state: { type: 'string', enum: ['present', 'absent'], default: 'present' },
    user: { type: 'string', 'x-env': ['SAMPLE_USER'] },
    password: { type: 'string', 'x-no-log': true, 'x-env': ['SAMPLE_PASSWORD'] },
    keys: { type: 'object', 'x-no-log': true },
    force: { type: 'boolean' },
    reason: { type: 'string' },
    ports: { type: 'array', items: { type: 'integer' } },
    answer: { type: 'string', enum: ['yes', 'no'] },
    wait: {
      type: 'object',
      additionalProperties: false,
      required: ['kind'],
      properties: { kind: { type: 'string' }, seconds: { type: 'integer', default: 5 } },
    },
  },
  'x-mutually-exclusive': [['name', 'path']],
  'x-required-one-of': [['name', 'path']],
  'x-required-together': [['user', 'password']],
  'x-required-if': [
    ['state', 'absent', ['reason']],
    ['force', true, ['reason', 'user'], true],
  ],
};
const spec = { schema, validate: new Ajv2020({ strict: false }).compile(schema) };
const echo = defineModule(spec, (args) => ({ args }));
const HIDDEN = 'VALUE_SPECIFIED_IN_NO_LOG_PARAMETER';

test.each([
  [{ n: 'a' }, { name: 'a' }],
  [{ name: 1, path: null, state: null }, { name: '1' }],
  [{ path: '~/$PART/$UNSET' }, { path: '/home/me/x/$UNSET' }],
  [
    { name: 'a', ports: '1,2' },
    { name: 'a', ports: [1, 2] },
  ],
  [
    { name: 'a', answer: true },
    { name: 'a', answer: 'yes' },
  ],
  [
    { name: 'a', wait: 'kind=b' },
    { name: 'a', wait: { kind: 'b', seconds: 5 } },
  ],
  [
    { name: 'a', force: 'yes', reason: 'r' },
    { name: 'a', force: true, reason: 'r' },
  ],
])('accepts %j', async (given, args) => {
  const result = await callModule(echo, given, { env: { HOME: '/home/me', PART: 'x' } });
  expect(result).toEqual({ changed: false, args: { state: 'present', ...args } });
});

test('an alias wins over the name, with a warning', async () => {
  expect(await callModule(echo, { n: 'b', name: 'a' })).toMatchObject({
    args: { name: 'b' },
    warnings: [expect.stringContaining('Both option name and')],
  });
});

// The messages of ansible-core 2.20, which playbooks match on.
test.each([
  [{ name: null }, 'one of the following is required: name, path'],
  [{ path: 'b' }, 'parameters are mutually exclusive: name|path'],
  [{ user: 'u' }, 'parameters are required together: user, password'],
  [{ state: 'absent' }, 'state is absent but all of the following are missing: reason'],
  [{ force: 'yes' }, 'force is True but any of the following are missing: reason, user'],
  [{ state: 'zzz' }, 'value of state must be one of: present, absent, got: zzz'],
  [{ wait: {} }, 'missing required arguments: kind found in wait'],
  [{ force: 'zzz' }, "argument 'force' is of type str and we were unable to convert to bool"],
  [{ ports: ['x'] }, "'ports' is of type str and we were unable to convert to int"],
  [{ wait: { kind: 'a', zzz: 1 } }, '(sample) module: wait.zzz. Supported parameters include: kind, seconds.'],
  [{ zzz: 1 }, 'include: answer, force, keys, name, password, path, ports, reason, state, user, wait (n).'],
  [{ froce: 1 }, "Did you mean 'force'?"],
  [{ state: 'absnet' }, "Did you mean 'absent'?"],
])('refuses %j', async (given, message) => {
  const result = await callModule(echo, { name: 'a', ...given });
  expect(result).toEqual({ changed: false, failed: true, msg: expect.stringContaining(message) });
});

describe('a no_log argument', () => {
  const login = { name: 'a', user: 'u', password: 'hunter2' };

  test('is masked whole and within other text', async () => {
    const { args } = await callModule(echo, { ...login, reason: 'use hunter2 here' });
    expect(args).toMatchObject({ password: HIDDEN, reason: 'use ******** here' });
  });

  test('is masked when it comes from the environment, which an argument overrides', async () => {
    const env = { SAMPLE_USER: 'env', SAMPLE_PASSWORD: 'hunter2' };
    expect((await callModule(echo, { name: 'a', user: 'u' }, { env })).args).toMatchObject({
      user: 'u',
      password: HIDDEN,
    });
  });

  test.each([[{ token: 'hunter2' }], ['token=hunter2']])('is masked part by part in %j', async (keys) => {
    expect((await callModule(echo, { name: 'a', keys })).args.keys).toEqual({ token: HIDDEN });
  });

  test('is masked in a refusal of the arguments', async () => {
    expect((await callModule(echo, { ...login, state: 'hunter2' })).msg).toMatch(/got: \*{8}$/);
  });

  test('is masked in a failure and its warnings', async () => {
    const failing = defineModule(spec, ({ password }, context) => {
      context.warn(`weak: ${password}`);
      throw new ModuleFailure(`denied: ${password}`, { tried: [password] });
    });
    expect(await callModule(failing, login)).toEqual({
      changed: false,
      failed: true,
      msg: 'denied: ********',
      tried: [HIDDEN],
      warnings: ['weak: ********'],
    });
  });
});

test("in Ansible's own modules, a null is empty text where a text is required or has a default", async () => {
  const properties = { path: { type: 'string' }, data: { type: 'string', default: 'pong' }, line: { type: 'string' } };
  const builtin = {
    title: 'own',
    type: 'object',
    'x-collections': ['ansible.builtin'],
    properties,
    required: ['path'],
  };
  const module = defineModule({ schema: builtin, validate: () => true }, (args) => ({ args }));
  expect((await callModule(module, { path: null, data: null, line: null })).args).toEqual({ path: '', data: '' });
});

test("in a collection's module, a null is empty text only where a text other than the namespace is required", async () => {
  const text = { type: 'string' };
  const properties = { kind: text, namespace: text, api_version: { ...text, default: 'v1' } };
  const schema = {
    title: 'own',
    type: 'object',
    'x-collections': ['kubernetes.core'],
    properties,
    required: ['kind', 'namespace'],
  };
  const module = defineModule({ schema, validate: () => true }, (args) => ({ args }));
  const { args } = await callModule(module, { kind: null, namespace: 'shop', api_version: null });
  expect(args).toEqual({ kind: '', namespace: 'shop', api_version: 'v1' });
  expect((await callModule(module, { kind: 'Pod', namespace: null })).msg).toBe(
    'missing required arguments: namespace',
  );
});
