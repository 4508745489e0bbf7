import { basename, isAbsolute } from 'node:path';
import type { Place } from '../../modules/values/place.ts';
import type { Dict } from '../../modules/values/value.ts';
import { placeOfValue } from '../../modules/values/yaml/places.ts';
import type { Task } from '../playbook/model.ts';

export interface NamedFile {
  readonly name: string;
  readonly folder: 'files' | 'templates' | 'vars';
  readonly place: Place | undefined;
}

/** The arguments that name a file on the controller, and the folder in which it is sought. */
const FILE_ARGUMENTS: Readonly<Record<string, Readonly<Record<string, NamedFile['folder']>>>> = {
  copy: { src: 'files' },
  unarchive: { src: 'files' },
  script: { cmd: 'files', _raw_params: 'files' },
  template: { src: 'templates' },
  include_vars: { file: 'vars', _raw_params: 'vars' },
  k8s: { src: 'files', template: 'templates' },
  k8s_scale: { src: 'files' },
  k8s_service: { src: 'files' },
};

/** The files that a task names in so many words. */
export function namedFiles({ action, args, place }: Task): NamedFile[] {
  if (isRemote(args) || !Object.hasOwn(FILE_ARGUMENTS, action.name)) return [];
  return Object.entries(FILE_ARGUMENTS[action.name] ?? {}).flatMap(([argument, folder]) => {
    const value = args.get(argument);
    if (typeof value !== 'string' || value.includes('://')) return [];
    const name = action.name === 'script' ? value.trim().replace(/^(?:"([^"]*)"|'([^']*)'|(\S*)).*/s, '$1$2$3') : value;
    return [{ name, folder, place: placeOfValue(args, argument) ?? place }];
  });
}

/** Whether a missing file may be there by the time that it is needed. `written` is what earlier tasks that write say. */
export function mayAppear(name: string, written: readonly string[]): boolean {
  const parts = [basename(name), name.split('/').find((part) => !/^\.*$/.test(part)) ?? name];
  return isAbsolute(name) || name.startsWith('~') || written.some((text) => parts.some((part) => text.includes(part)));
}

function isRemote(args: Dict): boolean {
  return (args.get('remote_src') ?? false) !== false || args.get('copy') === false;
}
