import { lstatSync, type Stats, statSync } from 'node:fs';
import { readChunks } from '../../../modules/sdk/files/replace.ts';
import { under } from '../../../modules/sdk/files/status.ts';
import { attempt, InputError } from '../../../modules/values/errors.ts';
import type { Value } from '../../../modules/values/value.ts';
import { isVault } from '../../vault/cipher.ts';
import { textOf } from '../filters/arguments.ts';
import type { PluginContext, Test } from '../plugins.ts';
import { REQUIRED, withSignature } from '../signature.ts';

const directory = onPath((path) => statSync(path).isDirectory());
const file = onPath((path) => statSync(path).isFile());
const link = onPath((path) => lstatSync(path).isSymbolicLink());
const abs: Test = withSignature({}, (input) => textOf(input, 'the path').startsWith('/'));
const mount = onPath((path) => {
  const [own, parent] = [lstatSync(path), lstatSync(`${path}/..`)];
  return !own.isSymbolicLink() && (own.dev !== parent.dev || own.ino === parent.ino);
});
const sameFile: Test = withSignature({ f2: REQUIRED }, (input, { f2 }, context) => {
  const [one, other] = [existing(pathOf(input, context)), existing(pathOf(f2, context))];
  return one.dev === other.dev && one.ino === other.ino;
});

export const fileTests: Readonly<Record<string, Test>> = {
  directory,
  is_dir: directory,
  file,
  is_file: file,
  link,
  is_link: link,
  abs,
  is_abs: abs,
  mount,
  is_mount: mount,
  same_file: sameFile,
  is_same_file: sameFile,
  vaulted_file: withSignature({}, (input, _none, context) => {
    const path = pathOf(input, context);
    existing(path);
    const [start = Buffer.alloc(0)] = readChunks(path);
    return isVault(start);
  }),
  exists: onPath((path) => Boolean(statSync(path))),
  link_exists: onPath((path) => Boolean(lstatSync(path))),
};

/** A path that cannot be examined fails the test. */
function onPath(holds: (path: string) => boolean): Test {
  return withSignature({}, (input, _none, context) => {
    const path = pathOf(input, context);
    return attempt(() => holds(path)) ?? false;
  });
}

function pathOf(value: Value, { surroundings }: PluginContext): string {
  return under(surroundings.cwd, textOf(value, 'the path'));
}

function existing(path: string): Stats {
  const stats = attempt(() => statSync(path));
  if (!stats) throw new InputError(`No such file or directory: '${path}'`);
  return stats;
}
