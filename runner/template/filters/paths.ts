import { posix } from 'node:path';
import { realPath, under } from '../../../modules/sdk/files/status.ts';
import type { Environment } from '../../../modules/sdk/module.ts';
import { expandPath } from '../../../modules/sdk/paths.ts';
import { InputError } from '../../../modules/values/errors.ts';
import { tuple, type Value } from '../../../modules/values/value.ts';
import type { Surroundings } from '../../settings/settings.ts';
import type { Filter } from '../plugins.ts';
import { withSignature } from '../signature.ts';
import { type Filters, listFrom, passingInput, textOf } from './arguments.ts';

const WINDOWS_DRIVE = /^(?:[\\/]{2}(?:\?[\\/]UNC[\\/])?[^\\/]*(?:[\\/][^\\/]*)?|.:)/i;

/** Python's `os.path`, which differs from Node's at trailing slashes, leading dots and empty paths. */
export const pathFilters: Filters = {
  basename: onPath((path) => splitPath(path)[1]),
  dirname: onPath((path) => splitPath(path)[0]),
  splitext: passingInput(
    onPath((path) => {
      const name = splitPath(path)[1].replace(/^\.+/, '');
      const cut = name.includes('.') ? path.lastIndexOf('.') : path.length;
      return tuple([path.slice(0, cut), path.slice(cut)]);
    }),
  ),
  normpath: onPath((path) => (/^\/\/(?!\/)/.test(path) ? '/' : '') + posix.normalize(path).replace(/(?<=.)\/$/, '')),
  realpath: onPath((path, { cwd }) => realPath(under(cwd, path || '.'))),
  expanduser: passingInput(onPath((path, { env }) => expandUser(path, env))),
  // The prefix keeps a leading `~` as it is.
  expandvars: passingInput(onPath((path, { env }) => expandPath(`/${path}`, env).slice(1))),
  relpath: withSignature({ start: null }, (input, { start }, { surroundings: { cwd } }) => {
    if (input === '') throw new InputError('no path specified');
    return posix.relative(posix.resolve(cwd, textOf(start ?? '.', 'start')), posix.resolve(cwd, textOf(input))) || '.';
  }),
  path_join: passingInput(
    withSignature({}, (input) =>
      typeof input === 'string' ? input : pathsOf(input, 'it expects string or sequence').reduce(joinPaths),
    ),
  ),
  commonpath: withSignature({}, (input) => commonPath(pathsOf(input, 'it expects a sequence'))),
  win_basename: onPath((path) => splitPath(splitDrive(path)[1], '\\')[1]),
  win_dirname: onPath((path) => splitDrive(path)[0] + splitPath(splitDrive(path)[1], '\\')[0]),
  win_splitdrive: onPath((path) => tuple(splitDrive(path))),
};

export function splitPath(path: string, otherSeparator = '/'): [folder: string, name: string] {
  const plain = path.replaceAll(otherSeparator, '/');
  const nameStart = plain.lastIndexOf('/') + 1;
  let folderEnd = nameStart;
  while (plain[folderEnd - 1] === '/') folderEnd--;
  return [path.slice(0, folderEnd || nameStart), path.slice(nameStart)];
}

export function joinPaths(folder: string, path: string): string {
  if (path.startsWith('/')) return path;
  return folder === '' || folder.endsWith('/') ? folder + path : `${folder}/${path}`;
}

export function expandUser(path: string, env: Environment): string {
  return path.replace(/^~[^/$]*(?=\/|$)/, (written) => expandPath(written, env));
}

function onPath(apply: (path: string, where: Surroundings) => Value): Filter {
  return withSignature({}, (input, _none, { surroundings }) => apply(textOf(input, 'the path'), surroundings));
}

function pathsOf(input: Value, demand: string): string[] {
  const paths = listFrom(input, demand).map((path) => textOf(path, 'each path'));
  if (paths.length === 0) throw new InputError('the list of paths is empty');
  return paths;
}

function commonPath(paths: string[]): string {
  const absolute = paths.filter(posix.isAbsolute).length;
  if (absolute > 0 && absolute < paths.length) throw new InputError("Can't mix absolute and relative paths");
  const shared = paths
    .map((path) => path.split('/').filter((part) => part !== '' && part !== '.'))
    .reduce((common, parts) => {
      const differs = common.findIndex((part, index) => part !== parts[index]);
      return differs < 0 ? common : common.slice(0, differs);
    });
  return (absolute > 0 ? '/' : '') + shared.join('/');
}

function splitDrive(path: string): [drive: string, rest: string] {
  const drive = WINDOWS_DRIVE.exec(path)?.[0] ?? '';
  return [drive, path.slice(drive.length)];
}
