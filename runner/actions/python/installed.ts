import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Environment } from '../../../modules/sdk/module.ts';
import { findOnPath } from '../../../modules/sdk/process/find-program.ts';
import type { Collections } from '../../playbook/collections.ts';
import { isFile } from '../../playbook/paths.ts';

/** The user's own Ansible. */
export interface InstalledAnsible {
  /** The command that starts its interpreter. */
  readonly python: readonly string[];
  /** The folder of the `ansible` package. */
  readonly core: string;
}

export const INSTALL_ANSIBLE =
  'There is no ansible-playbook on PATH: install ansible-core 2.14 or later (pip install ansible-core).';

/** Finds the Ansible on PATH by reading files. Only a wrapper, such as pyenv's shim, has to be run and asked. */
export function findAnsible(env: Environment, collections: Collections): InstalledAnsible | undefined {
  const program = findOnPath('ansible-playbook', env);
  if (!program) return undefined;
  const python = interpreterOf(program);
  const core = collections
    .sitePackages()
    .map((folder) => join(folder, 'ansible'))
    .find((folder) => isFile(join(folder, 'release.py')));
  if (python && core) return { python, core };
  const asked = askVersion(program, env);
  if (asked) collections.addSitePackages(dirname(asked.core));
  return asked;
}

/** `ansible_playbook_python` */
export function playbookPython(env: Environment): string {
  const program = findOnPath('ansible-playbook', env);
  const [own] = (program && interpreterOf(program)) || [];
  return own?.includes('python') ? own : (findOnPath('python3', env) ?? 'python3');
}

/** The words of a script's `#!` line. */
export function shebangOf(text: string): string[] | undefined {
  return /^#!\s*(\S.*)/.exec(text)?.[1]?.trim().split(/\s+/);
}

function interpreterOf(program: string): string[] | undefined {
  const text = readFileSync(program, 'utf8');
  // pip writes this in place of a `#!` line that would be too long.
  const long = /^'''exec' ["']?(.+?)["']? "\$0"/m.exec(text)?.[1];
  const words = long ? [long] : shebangOf(text);
  return words?.some((word) => /python[^/]*$/.test(word)) ? words : undefined;
}

function askVersion(program: string, env: Environment): InstalledAnsible | undefined {
  const { spawnSync } = process.getBuiltinModule('node:child_process');
  const { stdout } = spawnSync(program, ['--version'], { env, encoding: 'utf8', stdio: ['ignore', 'pipe', 'ignore'] });
  const core = /python module location = (.+)/.exec(stdout)?.[1];
  const python = /python version = .*\((\/.+)\)$/m.exec(stdout)?.[1];
  return core && python ? { python: [python], core } : undefined;
}
