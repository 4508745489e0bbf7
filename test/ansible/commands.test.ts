import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { describe, expect, test } from 'vitest';
import { catalog } from '#generated/catalog.js';
import { PLAYSHIFT, playshift, ROOT, scratch, standalone } from '../support/playshift.ts';

const PLUGINS = join(ROOT, 'dist/ansible/plugins');

describe('wrap', () => {
  test("passes the command's flags and exit code on", async () => {
    const done = await playshift(['wrap', 'sh', '-c', 'echo "$@"; exit 4', 'sh', '--help', '-e', '007', '--', 'a b']);
    expect(done).toMatchObject({ exitCode: 4, stdout: '--help -e 007 -- a b' });
  });

  test('names a command that does not exist', async () => {
    const done = await playshift(['wrap', 'no-such-program']);
    expect(done).toMatchObject({ exitCode: 127, stderr: expect.stringContaining("cannot run 'no-such-program'") });
  });
});

describe('env', () => {
  test("keeps the paths of the user's ansible.cfg as text, and may be evaluated twice", async () => {
    const cwd = scratch({ 'ansible.cfg': "\uFEFF[defaults]\r\nvars_plugins = it's (mine)\r\n" });
    const script = 'eval "$("$@" env)"; eval "$("$@" env)"; printenv ANSIBLE_VARS_PLUGINS';
    const { stdout } = await execa('sh', ['-c', script, 'sh', process.execPath, PLAYSHIFT], { cwd });
    expect(stdout).toBe(`${PLUGINS}:${cwd}/it's (mine)`);
  });

  test('--write updates an earlier copy, and keeps what the user added beside it', async () => {
    const cwd = scratch();
    await playshift(['env', '--write', 'overlay'], { cwd });
    const stale = join(cwd, 'overlay/collections/ansible_collections/playshift/core/plugins/modules/gone');
    for (const path of [stale, join(cwd, 'overlay/NOTES')]) writeFileSync(path, '');
    const { stdout } = await playshift(['env', '--write', 'overlay'], { cwd });
    expect(stdout).toContain('become_plugins = overlay/plugins:~/.ansible/plugins/become:');
    expect([existsSync(stale), existsSync(join(cwd, 'overlay/NOTES'))]).toEqual([false, true]);
  });

  test('--write refuses a folder that holds other things', async () => {
    const cwd = scratch({ 'site.yml': '' });
    const done = await playshift(['env', '--write', '.'], { cwd });
    expect(done).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('neither empty nor an overlay') });
    expect(readdirSync(cwd)).toEqual(['site.yml']);
  });
});

describe('install', () => {
  test('copies every module but the builtins, and may be repeated', async () => {
    const cwd = scratch({ 'library/mine.py': '' });
    for (const _ of [1, 2]) expect((await playshift(['install', 'library'], { cwd })).exitCode).toBe(0);
    const present = readdirSync(join(cwd, 'library'));
    expect(present).toEqual(expect.arrayContaining(['k8s', 'oc_obj', 'yedit', 'heat_resolve', 'mine.py']));
    expect(catalog.filter(({ name, family }) => present.includes(name) === (family === 'builtin'))).toEqual([]);
  });

  test('a module says so when Node is too old for it', async () => {
    const folder = scratch({ 'older.cjs': 'delete process.getBuiltinModule;' });
    const result = await standalone('k8s', {}, { env: { NODE_OPTIONS: `--require ${folder}/older.cjs` } });
    expect(result).toEqual({ failed: true, msg: expect.stringContaining('needs Node.js 20.19 or later') });
  });

  test.each(['k8s', 'oc_obj.py'])("installs nothing beside another's %s", async (name) => {
    const cwd = scratch({ [name]: 'theirs' });
    const done = await playshift(['install', '.'], { cwd });
    expect(done).toMatchObject({ exitCode: 1, stderr: expect.stringContaining(`not playshift's: ${name}`) });
    expect([readdirSync(cwd), readFileSync(join(cwd, name), 'utf8')]).toEqual([[name], 'theirs']);
  });
});
