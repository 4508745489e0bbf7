import { mkdirSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { spec } from '#generated/specs/tempfile.js';
import { describePath } from '../sdk/files/describe.ts';
import { randomName, temporaryRoot } from '../sdk/files/temporary.ts';
import { defineModule, ModuleFailure } from '../sdk/module.ts';

export default defineModule(spec, ({ state, path: folder, prefix, suffix }, { checkMode, cwd, env }) => {
  if (checkMode) return { skipped: true, msg: 'remote module (tempfile) does not support check mode' };
  const name = prefix + randomName() + suffix;
  if (name.includes('/'))
    throw new ModuleFailure('prefix and suffix must not contain a slash; give the folder as path');
  const path = resolve(cwd, folder ?? temporaryRoot(env), name);
  if (state === 'directory') mkdirSync(path, 0o700);
  else writeFileSync(path, '', { flag: 'wx', mode: 0o600 });
  return { changed: true, path, ...describePath(path, env) };
});
