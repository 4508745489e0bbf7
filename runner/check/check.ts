import { basename, dirname, join, resolve } from 'node:path';
import { Session } from '../../modules/sdk/session.ts';
import { dictOf, isDict } from '../../modules/values/value.ts';
import { placeOf } from '../../modules/values/yaml/places.ts';
import { prepareRun, type Run } from '../execute/context.ts';
import type { RunOptions } from '../execute/options.ts';
import type { ActionResolver } from '../playbook/actions.ts';
import { checkoutName } from '../playbook/collections.ts';
import type { Project } from '../playbook/context.ts';
import type { Play } from '../playbook/model.ts';
import { loadPlay } from '../playbook/play.ts';
import { loadPlaybook } from '../playbook/playbook.ts';
import { EMPTY_SCOPE } from '../playbook/scope.ts';
import { loadContext } from '../playbook/steps.ts';
import { TEMPLATED_ACTION } from '../playbook/task.ts';
import { UndefinedError } from '../template/undefined.ts';
import { LockedError } from '../vault/keyring.ts';
import { Absences } from './absences.ts';
import { Findings } from './findings.ts';
import { hasRemoteHost } from './hosts.ts';
import type { Inspection } from './inspection.ts';
import { ManifestCheck } from './manifests/manifests.ts';
import { Names } from './names.ts';
import { PlayCheck } from './play.ts';
import { ProjectFiles } from './project.ts';
import { entryPoint, type Target, targetsOf } from './targets.ts';
import { TemplateCheck } from './templates.ts';

export interface CheckOptions extends RunOptions {
  /** The cluster's Kubernetes, such as `1.24`. */
  readonly kubernetesVersion?: string | undefined;
}

/** Finds the mistakes in playbooks, roles and task files, which `options.playbooks` names. No task runs. */
export async function check(options: CheckOptions): Promise<Findings> {
  const findings = new Findings();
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
    const paths = options.playbooks.map((path) => resolve(run.cwd, path));
    const targets = paths.flatMap(targetsOf);
    await checkTargets(targets, paths, run, findings, options.kubernetesVersion);
  } finally {
    await session.close();
  }
  return findings;
}

async function checkTargets(
  targets: readonly Target[],
  named: readonly string[],
  run: Run,
  findings: Findings,
  kubernetesVersion: string | undefined,
): Promise<void> {
  const files = new ProjectFiles(named);
  let manifests: ManifestCheck | undefined;
  const inspection: Inspection = {
    findings,
    names: new Names(),
    variables: new Set(),
    texts: new Map(),
    postponed: [],
    manifests: () => {
      manifests ??= new ManifestCheck(findings, files, kubernetesVersion);
      return manifests;
    },
  };
  // What only a password or an extra variable would show is not known to be wrong.
  const onError = (error: unknown): void =>
    findings.addError(error instanceof UndefinedError || error instanceof LockedError ? 'warning' : 'error', error);
  run.files.inspector = { onError, onVariables: (variables) => inspection.variables.add(variables) };
  const project: Project = { ...run, onError, actions: forgiving(run.actions, onError) };
  for (const galaxy of files.matching(/\/galaxy\.yml$/)) {
    const name = checkoutName(files.text(galaxy));
    if (name) run.collections.addCheckout(name, dirname(galaxy));
  }
  for (const target of targets) {
    // A file in a folder that a playbook or role has led to was checked there, with all that it inherits.
    if (target.file !== undefined && !named.includes(target.file) && inspection.texts.has(target.file)) continue;
    try {
      for (const play of await playsOf(target, project)) {
        await new PlayCheck(play, loadContext(project, play), inspection, await hasRemoteHost(play, run)).run();
      }
    } catch (error) {
      onError(error);
    }
  }
  await checkVariables(inspection, project);
  for (const variables of run.extraVars) inspection.names.defineAll(variables);
  for (const judge of inspection.postponed) judge();
  const inventories = (run.options.inventory ?? []).map((source) => resolve(run.cwd, source));
  inspection.names.warnOfUndefined(findings, files, inspection.texts, inventories);
  const absences = new Absences(files, run.collections);
  findings.excuse((missing) => absences.excuses(missing));
}

async function playsOf({ file, role }: Target, project: Project): Promise<Play[]> {
  if (role === undefined) return loadPlaybook(file, project);
  const home = basename(dirname(role)) === 'roles' ? dirname(dirname(role)) : dirname(role);
  project.collections.addPlaybookFolder(home);
  project.actions.addFolder(home);
  const name = project.collections.roleName(role) ?? role;
  const tasks = [
    dictOf({ import_role: dictOf({ name, tasks_from: file === undefined ? null : entryPoint(role, file) }) }),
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
async function checkVariables(inspection: Inspection, project: Project): Promise<void> {
  const { variables, texts, names } = inspection;
  const dicts = [...variables].filter(isDict);
  for (const { source } of dicts.flatMap((dict) => placeOf(dict) ?? [])) texts.set(source.name, source.text);
  const mentions = new Map<unknown, number>();
  for (const text of texts.values())
    for (const word of text.match(/\w+/g) ?? []) mentions.set(word, (mentions.get(word) ?? 0) + 1);
  for (const [name, value] of dicts.flatMap((dict) => [...dict])) {
    names.define(name, value);
    await new TemplateCheck(inspection, project, (mentions.get(name) ?? 0) > 1 ? 'error' : 'warning').value(value);
  }
}
