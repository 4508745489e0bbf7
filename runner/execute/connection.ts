import { InputError } from '../../modules/values/place.ts';
import { str } from '../../modules/values/text.ts';
import { PlaybookError } from '../playbook/errors.ts';
import { type Play, type Task, tasksOf } from '../playbook/model.ts';
import { isSelected } from '../playbook/tags.ts';
import type { Templar } from '../template/templar.ts';
import type { Run } from './context.ts';
import { gatheringSteps, selectHosts } from './play-hosts.ts';

/** Why a module cannot run for a host, unless its connection is local. It never runs here in the host's place. */
export async function remoteHostProblem(host: string, templar: Templar): Promise<string | undefined> {
  const connection = str((await templar.variable('ansible_connection')) ?? '');
  if (/^(ansible\.(builtin|legacy)\.)?local$/.test(connection)) return undefined;
  return (
    `playshift runs tasks on this machine only, and Ansible would reach '${host}' by ${connection}. ` +
    "If the host is this machine, set ansible_connection=local or give -c local. For other hosts, use 'playshift wrap ansible-playbook'."
  );
}

/** Refuses, before the first task, a playbook that is certain to need a remote host. */
export async function refuseRemoteHosts(plays: readonly Play[], run: Run): Promise<void> {
  for (const play of plays) {
    const tasks = [...tasksOf(play.sections.flat())];
    const unsure = tasks.findIndex(mayChangeConnection);
    let refusal: PlaybookError | undefined;
    try {
      const templar = await run.staticTemplar(play, play.scope);
      const gathering = await gatheringSteps(play, templar, run);
      const task = [...gathering, ...(unsure < 0 ? tasks : tasks.slice(0, unsure))].find((one) =>
        surelyConnects(one, run),
      );
      for (const host of task ? (await selectHosts(play, templar, run, true)).hosts : []) {
        const problem = await remoteHostProblem(
          host,
          await run.variables.templarFor({ play, scope: task?.scope ?? play.scope, host }),
        );
        if (problem) refusal ??= new PlaybookError(problem, task?.place ?? play.place);
      }
    } catch (error) {
      // What cannot be rendered yet is checked when its task runs.
      if (!(error instanceof InputError)) throw error;
    }
    if (refusal) throw refusal;
    if (unsure >= 0) return;
  }
}

function surelyConnects({ action, scope }: Task, { settings, startAt }: Run): boolean {
  const excused =
    scope.when.length > 0 || ['delegate_to', 'ignore_unreachable', 'run_once'].some((name) => scope.keywords.has(name));
  return action.needsConnection && !excused && startAt === undefined && isSelected(scope.tags.map(str), settings);
}

function mayChangeConnection({ action: { name }, args }: Task): boolean {
  return name === 'set_fact' ? args.has('ansible_connection') : /^(include_|add_host|group_by|meta)/.test(name);
}
