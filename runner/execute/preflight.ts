import { InputError } from '../../modules/values/errors.ts';
import { str } from '../../modules/values/text.ts';
import { actionOf } from '../actions/resolved.ts';
import { PlaybookError } from '../playbook/errors.ts';
import { type Play, type Task, tasksOf } from '../playbook/model.ts';
import { isSelected } from '../playbook/tags.ts';
import { TemplateText } from '../template/authored.ts';
import { checkBecomeMethod } from './become.ts';
import { remoteHostProblem } from './connection.ts';
import type { Run } from './context.ts';
import { metaNamed } from './meta.ts';
import { strategyOf } from './play.ts';
import { gatheringSteps, selectHosts } from './play-hosts.ts';

/** Refuses, before the first task, whatever is unsupported and can be seen without running. */
export async function preflight(plays: readonly Play[], run: Run): Promise<void> {
  for (const play of plays) {
    if (!(play.source.get('strategy') instanceof TemplateText))
      await strategyOf(play, await run.staticTemplar(play, play.scope), run);
    for (const task of tasksOf([...play.sections, ...play.handlers].flat())) {
      const { keywords, when } = task.scope;
      const meta = task.action.statement === 'meta' && task.args.get('_raw_params');
      if (typeof meta === 'string') metaNamed(meta, task);
      const { value: method, place } = keywords.get('become_method') ?? {};
      if (
        typeof method === 'string' &&
        keywords.get('become')?.value === true &&
        when.length === 0 &&
        !task.scope.inHandlers
      )
        checkBecomeMethod(method, place);
    }
  }
  await refuseRemoteHosts(plays, run);
  for (const play of plays)
    for (const task of tasksOf(play.sections.flat())) {
      if (!isUnconditional(task, run)) continue;
      actionOf(task).prepare?.();
      run.plugins.prepareFilters(task.args);
    }
}

/** Refuses a playbook that is certain to need a remote host. */
async function refuseRemoteHosts(plays: readonly Play[], run: Run): Promise<void> {
  for (const play of plays) {
    const tasks = [...tasksOf(play.sections.flat())];
    const unsure = tasks.findIndex((task) => actionOf(task).reroutes?.(task.args));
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

function surelyConnects(task: Task, run: Run): boolean {
  const excused = ['delegate_to', 'ignore_unreachable', 'run_once'].some((name) => task.scope.keywords.has(name));
  return actionOf(task).needsConnection === true && !excused && isUnconditional(task, run);
}

function isUnconditional({ scope }: Task, { settings, startAt }: Run): boolean {
  return scope.when.length === 0 && startAt === undefined && isSelected(scope.tags.map(str), settings);
}
