import { writeFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import type { Environment } from '../../../modules/sdk/module.ts';
import { expandPath } from '../../../modules/sdk/paths.ts';
import { Session } from '../../../modules/sdk/session.ts';
import { InputError } from '../../../modules/values/errors.ts';
import { quoteShell } from '../../../modules/values/shell.ts';
import { prepareRun } from '../../execute/context.ts';
import type { RunOptions } from '../../execute/options.ts';
import type { Warn } from '../../playbook/files.ts';
import { isFile, isFolder } from '../../playbook/paths.ts';
import { loadPlaybook } from '../../playbook/playbook.ts';
import { readSettings, type Settings, type Surroundings } from '../../settings/settings.ts';
import { UndefinedError } from '../../template/undefined.ts';
import type { OperatorOptions } from '../options.ts';
import type { Content } from '../watches/content.ts';

const PATH_VARIABLES = ['ANSIBLE_ROLES_PATH', 'ANSIBLE_COLLECTIONS_PATH', 'ANSIBLE_CONFIG', 'ANSIBLE_INVENTORY'];

/** What all runs have in common: the settings, the environment and the inventory. */
export class Stage {
  private readonly common: RunOptions & { settings: Settings; env: Environment };

  /** `folder` is private and has no ansible.cfg, so the project's is not read. */
  constructor(
    options: OperatorOptions,
    private readonly folder: string,
  ) {
    const env = operatorEnvironment(options);
    const given = options.runOptions(withProjectRoles(readSettings({ cwd: folder, env }), options.cwd));
    this.common = { ...given, env, inventory: [...(given.inventory ?? []), ...inventoryOf(env, folder)] };
  }

  /** Warnings of the settings that playshift does not follow. */
  get unheeded(): readonly string[] {
    return this.common.settings.unheeded;
  }

  /** The options of a run in `cwd`. A role's playbook is written there, which makes that its `playbook_dir`. */
  optionsFor({ type, path }: Content, cwd: string): RunOptions & { settings: Settings; env: Environment } {
    if (type === 'playbook') return { ...this.common, cwd, playbooks: [path] };
    const playbook = join(cwd, 'main.json');
    const facts = this.common.settings.gathering === 'explicit' ? { gather_facts: false } : {};
    writeFileSync(playbook, JSON.stringify([{ hosts: 'localhost', ...facts, roles: [{ name: basename(path) }] }]));
    return { ...this.common, cwd, playbooks: [playbook], rolesPath: [dirname(path)] };
  }

  /** Throws, with the place, if a playbook or role cannot be loaded. */
  async load(content: Content, lender: Session, warn: Warn): Promise<void> {
    const session = new Session(lender);
    try {
      const options = this.optionsFor(content, this.folder);
      const run = await prepareRun(
        { ...options, onEvent: (event) => event.type === 'warning' && warn(event.message, event.place) },
        session,
      );
      const onError = (error: unknown): void => {
        // The name of an import may need a resource's variables.
        if (!(error instanceof UndefinedError)) throw error;
      };
      for (const playbook of options.playbooks) await loadPlaybook(playbook, { ...run, onError });
    } finally {
      await session.close();
    }
  }
}

/** Runs start in other folders, so the paths are made absolute. The image's Ansible is 2.18. */
export function operatorEnvironment({ cwd, env }: Surroundings): Environment {
  const absolute = (list: string): string =>
    list.replace(/[^:]+/g, (path) => (path.includes(',') ? path : resolve(cwd, expandPath(path, env))));
  const paths = PATH_VARIABLES.flatMap((name) => (env[name] ? [[name, absolute(env[name])]] : []));
  return { ...env, ...Object.fromEntries(paths), PLAYSHIFT_ANSIBLE_VERSION: env.PLAYSHIFT_ANSIBLE_VERSION || '2.18' };
}

/** The image's ansible.cfg lets every playbook find the project's roles/. */
export function withProjectRoles(settings: Settings, project: string): Settings {
  return { ...settings, rolesPath: [...settings.rolesPath, join(project, 'roles')] };
}

function inventoryOf({ ANSIBLE_INVENTORY: given, VIRTUAL_ENV: virtual }: Environment, folder: string): string[] {
  if (given && !given.includes(',') && !isFile(given) && !isFolder(given)) {
    throw new InputError(`ANSIBLE_INVENTORY names ${given}, which does not exist`);
  }
  if (given) return [given];
  const python = virtual ? join(virtual, 'bin/python3') : '{{ansible_playbook_python}}';
  const path = join(folder, 'hosts');
  writeFileSync(path, `localhost ansible_connection=local ansible_python_interpreter=${quoteShell(python)}\n`);
  return [path];
}
