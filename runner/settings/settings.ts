import { existsSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { Environment } from '../../modules/sdk/module.ts';
import { expandPath, readSource } from '../../modules/sdk/paths.ts';
import { readBoolean } from '../../modules/values/boolean.ts';
import { InputError } from '../../modules/values/errors.ts';
import { parseIni } from '../../modules/values/ini.ts';
import { type AnsibleVersion, readAnsibleVersion } from './ansible-version.ts';
import { SETTINGS, type SettingReader } from './table.ts';
import { type Find, findUnheeded } from './unheeded.ts';

export interface Surroundings {
  readonly cwd: string;
  readonly env: Environment;
  /** Ends a program that gives a password or an inventory. */
  readonly signal?: AbortSignal;
}

export type Prompt = (question: string, options: { echo: boolean }) => Promise<string | undefined>;

export type Settings = ReturnType<typeof SETTINGS> & {
  readonly configFile: string | undefined;
  /** The release whose templating a run has. */
  readonly ansibleVersion: AnsibleVersion;
  /** A warning for each setting in use that playshift does not follow. */
  readonly unheeded: readonly string[];
};

/** Reads ansible.cfg and the ANSIBLE_* variables, which win over it. */
export function readSettings({ cwd, env }: Surroundings): Settings {
  const configFile = findConfig({ cwd, env });
  const find = settingFinder({ cwd, env }, configFile);
  const typed =
    <Type>(expected: string, convert: (text: string, base: string) => Type | undefined) =>
    (variables: string, keys: string, fallback: Type): Type => {
      const found = find(variables, keys);
      if (!found) return fallback;
      const value = convert(found.text, found.base);
      if (value === undefined) throw new InputError(`${found.origin} must be ${expected}, got '${found.text}'`);
      return value;
    };
  const split = (text: string, at: RegExp): string[] => text.split(at).flatMap((part) => part.trim() || []);
  const reader: SettingReader = {
    home: (path) => expandPath(join(find('HOME', 'home')?.text ?? '~/.ansible', path), env),
    text: typed('text', (text) => text),
    boolean: typed('true or false', (text) => (text === '' ? false : readBoolean(text))),
    integer: typed('a whole number', (text) => (/^\s*\d+\s*$/.test(text) ? Number(text) : undefined)),
    list: typed('a list', (text) => split(text, /,/)),
    path: typed<string | undefined>('a path', (text, base) =>
      text === '' ? '' : resolve(base, expandPath(text, env)),
    ),
    paths: typed('paths', (text, base) => split(text, /[:,]/).map((path) => resolve(base, expandPath(path, env)))),
  };
  const ansibleVersion = readAnsibleVersion(env.PLAYSHIFT_ANSIBLE_VERSION, 'PLAYSHIFT_ANSIBLE_VERSION') ?? '2.20';
  return { ...SETTINGS(reader), configFile, ansibleVersion, unheeded: findUnheeded(find) };
}

/** Finds a setting as it is written. */
export function settingFinder({ cwd, env }: Surroundings, configFile = findConfig({ cwd, env })): Find {
  const sections = configFile === undefined ? undefined : parseIni(readSource(configFile), { lenient: true });

  return (variables, keys) => {
    for (const name of variables.split(' ').flatMap((variable) => (variable ? `ANSIBLE_${variable}` : []))) {
      const text = env[name];
      if (text !== undefined) return { text, origin: name, base: cwd };
    }
    for (const key of keys.split(' ')) {
      const [name = '', section = 'defaults'] = key.split('.').reverse();
      const value = sections?.get(section)?.get(name);
      if (typeof value === 'string' && configFile) {
        return {
          text: value.replace(/^(["'])(.*)\1$/s, '$2'),
          origin: `${name} in ${configFile}`,
          base: dirname(configFile),
        };
      }
    }
    return undefined;
  };
}

function findConfig({ cwd, env }: Surroundings): string | undefined {
  const named = env.ANSIBLE_CONFIG && resolve(cwd, expandPath(env.ANSIBLE_CONFIG, env));
  // As in Ansible, a folder that anyone can write to cannot choose the settings.
  const trusted = (statSync(cwd).mode & 0o002) === 0;
  return [
    ...(named ? [join(named, 'ansible.cfg'), named] : []),
    ...(trusted ? [join(cwd, 'ansible.cfg')] : []),
    expandPath('~/.ansible.cfg', env),
    '/etc/ansible/ansible.cfg',
  ].find((path) => existsSync(path) && !statSync(path).isDirectory());
}
