import { lstatSync, type Stats, statSync } from 'node:fs';
import { readChunks } from '../../../modules/sdk/files/replace.ts';
import { InputError } from '../../../modules/values/errors.ts';
import { isVault } from '../../vault/cipher.ts';
import { textOf } from '../filters/arguments.ts';
import { attempt } from '../filters/paths.ts';
import type { Test } from '../plugins.ts';
import { REQUIRED, withSignature } from '../signature.ts';

const directory = onPath((path) => statSync(path).isDirectory());
const file = onPath((path) => statSync(path).isFile());
const link = onPath((path) => lstatSync(path).isSymbolicLink());
const abs = onPath((path) => path.startsWith('/'));
const mount = onPath((path) => {
  const [own, parent] = [lstatSync(path), lstatSync(`${path}/..`)];
  return !own.isSymbolicLink() && (own.dev !== parent.dev || own.ino === parent.ino);
});
const sameFile: Test = withSignature({ f2: REQUIRED }, (input, { f2 }) => {
  const [one, other] = [existing(textOf(input, 'the path')), existing(textOf(f2, 'the other path'))];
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
  vaulted_file: withSignature({}, (input) => {
    const path = textOf(input, 'the path');
    existing(path);
    const [start = Buffer.alloc(0)] = readChunks(path);
    return isVault(start);
  }),
  exists: onPath((path) => Boolean(statSync(path))),
  link_exists: onPath((path) => Boolean(lstatSync(path))),
};

/** A path that cannot be examined fails the test. */
function onPath(holds: (path: string) => boolean): Test {
  return withSignature({}, (input) => {
    const path = textOf(input, 'the path');
    return attempt(() => holds(path)) ?? false;
  });
}

function existing(path: string): Stats {
  const stats = attempt(() => statSync(path));
  if (!stats) throw new InputError(`No such file or directory: '${path}'`);
  return stats;
}
