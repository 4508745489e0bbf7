import { copyFileSync, existsSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { describe, expect, test, vi } from 'vitest';
import { defineModule, ModuleFailure, runModule, runPlaybook } from '../../dist/api.js';
import { requirePrograms, runIn } from '../support/ansible.ts';
import { playshift, ROOT, scratch } from '../support/playshift.ts';

vi.setConfig({ testTimeout: 120_000 });

const page = readFileSync(join(ROOT, 'docs/writing-a-module.md'), 'utf8');
const [MODULE, PLAYBOOK, CLUSTER_MODULE, SCRIPT] = Array.from(
  page.matchAll(/```(?:ts|yaml)\n(.*?)```/gs),
  ([, code]) => code,
);

/** A project that has installed the package. */
function consumer(files) {
  const folder = scratch({ ...files, 'package.json': '{"type": "module"}' });
  const installed = join(folder, 'node_modules/playshift');
  mkdirSync(join(installed, 'dist'), { recursive: true });
  for (const file of ['package.json', 'dist/api.js', 'dist/api.d.ts'])
    copyFileSync(join(ROOT, file), join(installed, file));
  return folder;
}

describe("the manual's module", () => {
  requirePrograms('ansible-playbook');

  test.each([
    ['playshift', (cwd) => playshift(['run', 'site.yml'], { cwd })],
    ['Ansible', (cwd) => runIn(cwd, ['ansible-playbook', 'site.yml'])],
  ])('is built, and runs under %s', async (_runner, run) => {
    const more = `    - {token_file: {path: token.txt}, environment: {SERVICE_TOKEN: correct-horse}, register: again}
    - {token_file: {path: never.txt, token: correct-horse}, check_mode: true, register: predicted}
    - {token_file: {path: never.txt, token: abc, min_length: "4"}, ignore_errors: true, register: short}
    - assert:
        that:
          - written.changed and predicted.changed and not again.changed
          - written.line == 'Bearer ********'
          - short.msg == 'the token is too short' and short.length == 3
`;
    const cwd = scratch({ 'src/token_file.ts': MODULE, 'site.yml': PLAYBOOK + more });
    expect((await playshift(['build', 'src/token_file.ts'], { cwd })).all).toBe('Built library/token_file');
    const done = await run(cwd);
    expect(done.exitCode, done.all).toBe(0);
    expect(readFileSync(join(cwd, 'token.txt'), 'utf8')).toBe('Bearer correct-horse');
    expect(existsSync(join(cwd, 'never.txt'))).toBe(false);
  });
});

test.each([
  [{ 'a.ts': MODULE, 'library/a.py': 'theirs' }, 'Ansible would take library/a.py'],
  [{ 'a.ts': 'export default (' }, 'a.ts:1:16'],
  [{ 'a.ts': 'export const a = 1;' }, 'No matching export in "a.ts" for import "default"'],
  [{}, 'there is no file a.ts'],
])('build refuses, and writes nothing: %#', async (files, message) => {
  const cwd = scratch(files);
  const done = await playshift(['build', 'a.ts'], { cwd });
  expect(done.stderr).toContain(message);
  expect(done.exitCode).not.toBe(0);
  expect(existsSync(join(cwd, 'library/a'))).toBe(false);
});

describe('a consumer', () => {
  const typeCheck = (cwd, ...args) =>
    execa(join(ROOT, 'node_modules/.bin/tsc'), ['--noEmit', '--strict', '--module', 'nodenext', ...args], {
      cwd,
      reject: false,
    });

  test('gets argument types from the schema, with no other package', async () => {
    const typed = `import { defineModule } from 'playshift';
defineModule({
  schema: { title: 'a', properties: { n: { type: 'integer', default: 1 }, s: { type: 'array', items: { enum: ['x'] } } } },
  run({ n, s }) {
    const fine: [number, 'x'[] | undefined] = [n, s];
    // @ts-expect-error It may be absent.
    s.length;
    // @ts-expect-error It is a number.
    n.length;
    return { n: fine[0] };
  },
});`;
    const done = await typeCheck(consumer({ 'typed.ts': typed, 'script.ts': SCRIPT }), 'typed.ts', 'script.ts');
    expect(done).toMatchObject({ stdout: '', exitCode: 0 });
  });

  test("can type-check the manual's module and run its script", async () => {
    const cwd = consumer({
      'module.ts': MODULE,
      'cluster.ts': CLUSTER_MODULE,
      'script.js': SCRIPT,
      'site.yml': '- {name: Make, command: touch token.txt}',
    });
    symlinkSync(join(ROOT, 'node_modules/@types'), join(cwd, 'node_modules/@types'));
    expect(await typeCheck(cwd, '--types', 'node', '--skipLibCheck', 'module.ts', 'cluster.ts')).toMatchObject({
      stdout: '',
      exitCode: 0,
    });
    expect((await execa(process.execPath, ['script.js'], { cwd })).stdout).toBe('localhost Make changed\n0 1 object');
  });
});

test('runPlaybook reports in plain JSON, and takes extra variables as data', async () => {
  const cwd = scratch({ 'site.yml': '- {debug: {msg: "{{ given }}"}, tags: [a]}\n- {fail: , tags: [b]}\n' });
  const events = [];
  const extraVars = { given: { text: '{{ 1 }}' } };
  const recap = await runPlaybook('site.yml', { cwd, extraVars, tags: ['a'], onEvent: (event) => events.push(event) });
  expect(recap).toMatchObject({ exitCode: 0, stats: { localhost: { ok: 1 } } });
  expect(events.find(({ event }) => event === 'result')).toMatchObject({ line: 1, result: { msg: extraVars.given } });
  expect((await runPlaybook('site.yml', { cwd, skipTags: ['a'] })).exitCode).toBe(2);
});

test('runModule runs a module by name or by definition', async () => {
  const own = defineModule({
    schema: { title: 'own', properties: { size: { enum: ['small', 'large'] } } },
    run() {
      throw new ModuleFailure('it ran', { code: 7 });
    },
  });
  expect(await runModule('ansible.builtin.ping', { data: 'x' })).toEqual({ changed: false, ping: 'x' });
  await expect(runModule('pinng')).rejects.toThrow("Did you mean 'ping'?");
  expect(await runModule(own)).toEqual({ changed: false, failed: true, msg: 'it ran', code: 7 });
  expect(await runModule(own, {}, { check: true })).toMatchObject({ skipped: true });
  expect((await runModule(own, { size: 'huge' })).msg).toContain('must be one of: small, large');
  expect((await runModule(own, { colour: 1 })).msg).toContain('Unsupported parameters for (own) module: colour');
});
