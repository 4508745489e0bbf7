import { basename, dirname, join, resolve } from 'node:path';
import { Session } from '../../modules/sdk/session.ts';
import { dictOf, isDict } from '../../modules/values/value.ts';
import { placeOf } from '../../modules/values/yaml/places.ts';
import { prepareRun } from '../execute/context.ts';
import type { RunOptions } from '../execute/options.ts';
import type { ActionResolver } from '../playbook/actions.ts';
import type { Project } from '../playbook/context.ts';
import type { Play } from '../playbook/model.ts';
import { loadPlay } from '../playbook/play.ts';
import { loadPlaybook } from '../playbook/playbook.ts';
import { EMPTY_SCOPE } from '../playbook/scope.ts';
import { loadContext } from '../playbook/steps.ts';
import { TEMPLATED_ACTION } from '../playbook/task.ts';
import { UndefinedError } from '../template/undefined.ts';
import { LockedError } from '../vault/keyring.ts';
import { Findings } from './findings.ts';
import { type Inspection, PlayCheck } from './play.ts';
import { entryPoint, type Target, targetsOf } from './targets.ts';
import { TemplateCheck } from './templates.ts';

/** Finds the mistakes in playbooks, roles and task files, which `options.playbooks` names. No task runs. */
export async function check(options: RunOptions): Promise<Findings> {
  const findings = new Findings();
  const inspection: Inspection = { findings, variables: new Set(), texts: new Map() };
  // What only a password or an extra variable would show is not known to be wrong.
  const onError = (error: unknown): void =>
    findings.addError(error instanceof UndefinedError || error instanceof LockedError ? 'warning' : 'error', error);
  const session = new Session();
  try {
    const run = await prepareRun(
      {
        ...options,
        inventory: options.inventory?.length ? options.inventory : [','],
        onEvent: (event) => {
          if (event.type === 'warning') findings.add('warning', event.message, event.place);
        },
      },
      session,
    );
    run.files.inspector = { onError, onVariables: (variables) => inspection.variables.add(variables) };
    const project: Project = { ...run, onError, actions: forgiving(run.actions, onError) };
    for (const path of options.playbooks) {
      const whole = resolve(run.cwd, path);
      for (const target of targetsOf(whole)) {
        // A file in a folder that a playbook or role has led to was checked there, with all that it inherits.
        if (target.file !== undefined && target.file !== whole && inspection.texts.has(target.file)) continue;
        try {
          for (const play of await playsOf(target, project))
            await new PlayCheck(play, loadContext(project, play), inspection).run();
        } catch (error) {
          onError(error);
        }
      }
    }
    await checkVariables(inspection, run.actions);
  } finally {
    await session.close();
  }
  return findings;
}

async function playsOf({ file, role }: Target, project: Project): Promise<Play[]> {
  if (role === undefined) return loadPlaybook(file, project);
  const home = basename(dirname(role)) === 'roles' ? dirname(dirname(role)) : dirname(role);
  project.collections.addPlaybookFolder(home);
  project.actions.addFolder(home);
  const tasks = [
    dictOf({ import_role: dictOf({ name: role, tasks_from: file === undefined ? null : entryPoint(role, file) }) }),
  ];
  return [
    await loadPlay(
      dictOf({ hosts: 'localhost', gather_facts: false, tasks }),
      { ...EMPTY_SCOPE, files: [join(home, 'site.yml')] },
      project,
    ),
  ];
}

/** Reports a module that cannot be found, and lets loading go on. */
function forgiving(actions: ActionResolver, onError: (error: unknown) => void): ActionResolver {
  const resolve: ActionResolver['resolve'] = (written, ...rest) =>
    actions.resolve(written, ...rest).catch((error: unknown) => {
      onError(error);
      return { ...TEMPLATED_ACTION, name: written, family: 'unavailable' };
    });
  return Object.assign(Object.create(actions), { resolve });
}

/** Variables are lazy, so a mistake in one is an error only if its name appears somewhere else. */
async function checkVariables({ findings, variables, texts }: Inspection, actions: ActionResolver): Promise<void> {
  const dicts = [...variables].filter(isDict);
  for (const { source } of dicts.flatMap((dict) => placeOf(dict) ?? [])) texts.set(source.name, source.text);
  const mentions = new Map<unknown, number>();
  for (const text of texts.values())
    for (const word of text.match(/\w+/g) ?? []) mentions.set(word, (mentions.get(word) ?? 0) + 1);
  for (const [name, value] of dicts.flatMap((dict) => [...dict])) {
    await new TemplateCheck(findings, actions, (mentions.get(name) ?? 0) > 1 ? 'error' : 'warning').value(value);
  }
}
