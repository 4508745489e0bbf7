import { chmodSync, chownSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished, test, vi } from 'vitest';
import copy from '../../modules/builtin/copy.ts';
import { listSource, Upload } from '../../modules/builtin/copying/upload.ts';
import setup from '../../modules/builtin/setup.ts';
import unarchive from '../../modules/builtin/unarchive.ts';
import { findAccount } from '../../modules/sdk/files/accounts.ts';
import { resolveMode } from '../../modules/sdk/files/mode.ts';
import { backUp, replaceFile } from '../../modules/sdk/files/replace.ts';
import { toJson } from '../../modules/values/json.ts';
import { callModule } from '../support/call.ts';
import { ROOT, scratch, standalone } from '../support/playshift.ts';
import { needPrograms, needRoot } from '../support/programs.ts';

const context = { checkMode: false, env: {} };

// The answers are those of GNU chmod.
test.each([
  ['u=rwx,g=rx,o=', 0o666, 0o750],
  ['a+X', 0o644, 0o644],
  ['a+X', 0o744, 0o755],
  ['g=u-w,o=g', 0o700, 0o755],
  ['ug+s,o+t', 0o755, 0o7755],
  ['u=rw', 0o4755, 0o655],
  ['0o640', 0, 0o640],
])('the mode %s makes %i into %i', (mode, before, after) => {
  expect(resolveMode(mode, before, false)).toBe(after);
});

test('a file is replaced through a link, with its mode, and nothing is left beside it', () => {
  const folder = scratch({ real: 'old' });
  chmodSync(join(folder, 'real'), 0o640);
  symlinkSync('real', join(folder, 'link'));
  replaceFile(join(folder, 'link'), 'new', {}, context);
  expect(() => replaceFile(join(folder, 'link'), 'lost', { owner: 'no-such-user' }, context)).toThrow(
    'failed to look up',
  );
  expect(lstatSync(join(folder, 'link')).isSymbolicLink()).toBe(true);
  expect([readFileSync(join(folder, 'real'), 'utf8'), statSync(join(folder, 'real')).mode & 0o777]).toEqual([
    'new',
    0o640,
  ]);
  expect(readdirSync(folder)).toEqual(['link', 'real']);
});

test('root keeps the owner and the setuid bit of a file that it replaces', (running) => {
  needRoot(running);
  const path = join(scratch({ f: 'old' }), 'f');
  chownSync(path, 1234, 5678);
  chmodSync(path, 0o4750);
  replaceFile(path, 'new', {}, context);
  expect(statSync(path)).toMatchObject({ uid: 1234, gid: 5678, mode: 0o104750 });
});

test('a second backup in the same second does not overwrite the first', () => {
  const path = join(scratch({ f: 'one' }), 'f');
  const first = backUp(path, {});
  replaceFile(path, 'two', {}, context);
  expect([first, backUp(path, {})].map((backup) => readFileSync(backup, 'utf8'))).toEqual(['one', 'two']);
});

test('a backup that cannot be written whole is removed, and the file is left alone', async () => {
  const text = 'line\n'.repeat(2000);
  const cwd = scratch({ f: text });
  const input = JSON.stringify({ path: 'f', line: 'new', backup: true });
  const limited = ['-c', 'ulimit -f 4; exec "$0"', join(ROOT, 'dist/modules/lineinfile')];
  const { stdout } = await execa('sh', limited, { cwd, input, reject: false });
  expect(JSON.parse(stdout).msg).toMatch(/^Could not back up .*EFBIG/);
  expect([readdirSync(cwd), readFileSync(join(cwd, 'f'), 'utf8')]).toEqual([['f'], text]);
});

test('a local fact that is a dangling link says so, and spoils no other', async () => {
  const fact_path = scratch({ 'good.fact': '{"a": 1}' });
  symlinkSync('nowhere', join(fact_path, 'dead.fact'));
  const { ansible_facts } = await callModule(setup, { fact_path, gather_subset: ['!all', '!min', 'local'] });
  expect(ansible_facts.ansible_local).toEqual({ good: { a: 1 }, dead: expect.stringMatching(/^Could not stat fact/) });
});

test('a zip member whose time has been changed is unpacked again, once', async (running) => {
  needPrograms(running, 'zip', 'unzip');
  const cwd = scratch({ a: 'text', 'out/.keep': '' });
  await execa('zip', ['-q', 'a.zip', 'a'], { cwd });
  const args = { src: 'a.zip', dest: 'out', remote_src: true };
  const unpack = async () => (await callModule(unarchive, args, { cwd, env: process.env })).changed;
  expect([await unpack(), await unpack()]).toEqual([true, false]);
  utimesSync(join(cwd, 'out/a'), 1e9, 1e9);
  expect([await unpack(), await unpack()]).toEqual([true, false]);
});

test('on macOS, an ordinary account is found in the directory service', () => {
  const PATH = scratch({
    dscacheutil: `#!/bin/sh
case "$*" in
  '-q user -a name mac-ada' | '-q user -a uid 70501') printf 'name: mac-ada\\npassword: *\\nuid: 70501\\ngid: 20\\ndir: /Users/ada\\n\\n';;
  '-q group -a name mac-team') printf 'name: mac-team\\npassword: *\\ngid: 70502\\n\\n';;
esac`,
  });
  const platform = vi.spyOn(process, 'platform', 'get').mockReturnValue('darwin');
  onTestFinished(() => platform.mockRestore());
  for (const key of ['mac-ada', 70501]) {
    expect(findAccount('passwd', key, { PATH })).toEqual({ name: 'mac-ada', id: 70501, home: '/Users/ada' });
  }
  expect(findAccount('group', 'mac-team', { PATH }).id).toBe(70502);
  expect(findAccount('passwd', 'mac-nobody', { PATH })).toBeUndefined();
});

test('a module in another process needs no access to the files that it is sent', async () => {
  const source = scratch({ 'sub/data': Buffer.of(0, 255), run: '#!/bin/sh' });
  symlinkSync('run', join(source, 'link'));
  const _upload = toJson(new Upload(listSource(`${source}/`, false)));
  expect(JSON.stringify(_upload)).not.toContain(source);
  const dest = scratch();
  expect(await standalone('copy', { src: '/missing/', dest, mode: 'preserve', _upload })).toMatchObject({
    changed: true,
  });
  expect(readFileSync(join(dest, 'sub/data'))).toEqual(Buffer.of(0, 255));
  expect([lstatSync(join(dest, 'link')).isSymbolicLink(), statSync(join(dest, 'run')).mode & 0o777]).toEqual([
    true,
    0o755,
  ]);
});

// An ACL as the kernel stores it, in which user 77 may write and the group may not.
const ACL = '02000000 01000600 ffffffff02000600 4d00000004000000 ffffffff10000600 ffffffff20000000 ffffffff';

test('a replaced file and its backup keep ACL and extended attributes, and remote_src brings its own', async (context) => {
  needPrograms(context, 'python3');
  if (process.platform !== 'linux') context.skip();
  const cwd = scratch({ old: 'old', source: 'source' });
  const python = async (code, ...args) =>
    (await execa('python3', ['-c', `import os, sys\n${code}`, ...args], { cwd })).stdout;
  await python(`os.setxattr('old', 'system.posix_acl_access', bytes.fromhex('${ACL}'))
for name in 'old', 'source': os.setxattr(name, 'user.' + name, b'1')`);
  utimesSync(join(cwd, 'source'), 1000, 1000);
  const { backup_file } = await callModule(copy, { content: 'new', dest: 'old', backup: true }, { cwd });
  await callModule(copy, { src: 'source', dest: 'twin', remote_src: true }, { cwd });
  const list = "for name in sys.argv[1:]: print(*sorted(one for one in os.listxattr(name) if 'selinux' not in one))";
  expect((await python(list, 'old', backup_file, 'twin')).split('\n')).toEqual([
    'system.posix_acl_access user.old',
    'system.posix_acl_access user.old',
    'user.source',
  ]);
  expect([readFileSync(join(cwd, 'old'), 'utf8'), statSync(join(cwd, 'twin')).mtimeMs]).toEqual(['new', 1e6]);
});

test('a folder made from the contents of a remote one has its mode', async () => {
  const folder = scratch({ 'private/key': 'secret' });
  chmodSync(join(folder, 'private'), 0o700);
  await standalone('copy', { src: join(folder, 'private/'), dest: join(folder, 'twin'), remote_src: true });
  expect(statSync(join(folder, 'twin')).mode & 0o777).toBe(0o700);
  expect(readdirSync(join(folder, 'twin'))).toEqual(['key']);
});
