import type { Environment } from '../../../modules/sdk/module.ts';
import { readSource } from '../../../modules/sdk/paths.ts';
import type { PythonOptions } from './options.ts';
import type { Launch } from './server.ts';
import { serversOf } from './servers.ts';

/** The variables that an interpreter reads as it starts, which a fork cannot change. */
export const READ_BY_PYTHON = /^(PYTHON|_PYTHON|LD_|DYLD_|LC_|OBJC_|OPENSSL_|(LANG|LANGUAGE|HOME|VIRTUAL_ENV)$)/;
const READ_BY_ANSIBLE = /^(_?ANSIBLE_|PATH$)/;
const HOLDS_PATHS = /^(ANSIBLE_\w*(PATHS?|PLUGINS|LIBRARY|UTILS|HOME|TEMP)|PYTHON(PATH|HOME)|LD_LIBRARY_PATH)$/;

/** For the process that holds Ansible's controller. If runs share it, it gets only what Ansible's settings depend on. */
export function pluginLaunch(python: readonly string[], options: PythonOptions): Launch {
  const { env, cwd, settings } = options;
  const script = 'serve_plugins.py';
  if (!isShared(options)) return { python, script, lifetime: 'brief', env, cwd };
  const configuration = settings.configFile ? readSource(settings.configFile).text : '';
  const read = pick(env, (name) => READ_BY_PYTHON.test(name) || READ_BY_ANSIBLE.test(name));
  const values = [configuration, ...Object.values(read)].join('\n');
  const mentioned = new Set(values.match(/(?<=\$\{?)\w+/g));
  return {
    python,
    script,
    lifetime: 'lasting',
    env: { ...pick(env, (name) => mentioned.has(name)), ...read, ANSIBLE_CONFIG: settings.configFile },
    cwd: hasRelativePath(read) || values.includes('CWD') ? cwd : undefined,
    configuration,
  };
}

/** For the process that runs modules, if one can stand for a new interpreter in any folder. */
export function moduleLaunch(python: readonly string[], options: PythonOptions): Launch | undefined {
  const { env, cwd } = options;
  const read = startingVariables(env);
  if (hasRelativePath(read)) return undefined;
  // Ansible starts modules without the flags of its own `#!` line.
  const launch = { python: python.filter((word) => !word.startsWith('-')), script: 'serve_modules.py' } as const;
  if (!isShared(options)) return { ...launch, lifetime: 'brief', env, cwd };
  return { ...launch, lifetime: 'lasting', env: { ...read, PATH: env.PATH }, cwd: undefined };
}

export function startingVariables(env: Environment): Environment {
  return pick(env, (name) => READ_BY_PYTHON.test(name));
}

function isShared({ session }: PythonOptions): boolean {
  return serversOf(session).session !== session;
}

function pick(env: Environment, isWanted: (name: string) => boolean): Environment {
  const names = Object.keys(env).filter(isWanted).sort();
  return Object.fromEntries(names.map((name) => [name, env[name]]));
}

function hasRelativePath(env: Environment): boolean {
  return Object.entries(env).some(([name, value]) => HOLDS_PATHS.test(name) && /(^|:)[^/~:]/.test(value ?? ''));
}
