import { InputError } from '../../modules/values/errors.ts';
import { type Dict, dictOf } from '../../modules/values/value.ts';
import type { ActionContext } from '../actions/action.ts';
import { awaitedJob } from '../actions/launch/jobs.ts';
import { Launcher } from '../actions/launch/launcher.ts';
import { actionOf } from '../actions/resolved.ts';
import { keywordOf } from '../playbook/keywords.ts';
import type { Templar } from '../template/templar.ts';
import type { Assignment } from './assignment.ts';
import { becomeFor } from './become.ts';
import { renderEnvironment } from './environment.ts';
import { renderBoolean, renderNumber } from './keywords.ts';
import { titleOf } from './names.ts';
import type { Mode } from './overseer.ts';

/** A task made ready to call, as many times as its retries need. */
export interface Invocation {
  readonly templar: Templar;
  readonly diffMode: boolean;
  warn(message: string): void;
  call(args: Dict): Promise<Dict>;
}

const LONGEST_TIMEOUT = 100_000_000;

interface Circumstances {
  readonly templar: Templar;
  /** With the variables of the host that the task is delegated to. */
  readonly target: Templar;
  readonly noLog: boolean;
  readonly inLoop: boolean;
}

export async function prepareInvocation(
  assignment: Assignment,
  { templar, target, noLog, inLoop }: Circumstances,
): Promise<Invocation> {
  const { task, host, batch } = assignment;
  const { run } = batch;
  const action = actionOf(task);
  const { settings, session, files, prompt } = run;
  const { keywords } = task.scope;
  const checks = (await renderBoolean(keywords.get('check_mode'), templar)) ?? run.options.check ?? false;
  const diffMode = (await renderBoolean(keywords.get('diff'), templar)) ?? settings.diff;
  const timeout = (await renderNumber(keywords.get('timeout'), templar)) ?? settings.taskTimeout;
  const asyncSeconds = (await renderNumber(keywordOf(task.source, 'async'), templar)) ?? 0;
  if (timeout < 0 || timeout > LONGEST_TIMEOUT)
    throw new InputError(
      `Timeout ${timeout} is invalid: give 0 to ${LONGEST_TIMEOUT} seconds`,
      keywords.get('timeout')?.place,
    );
  if (asyncSeconds > 0 && action.refusesAsync) throw new InputError(`${task.written} does not support async`);
  const poll =
    asyncSeconds > 0 ? ((await renderNumber(keywordOf(task.source, 'poll'), templar)) ?? settings.pollInterval) : 0;
  const detached = asyncSeconds > 0 && poll <= 0;
  const onHost = action.needsConnection || action.needsEnvironment;
  const added = onHost
    ? await renderEnvironment(task.scope.environment, templar, action.gives === 'gathered facts', run.warn)
    : undefined;
  const become = action.needsConnection ? await becomeFor(task, templar, target, run) : undefined;
  const env = added ? { ...run.env, ...added } : run.env;
  const cwd = batch.play.folder;
  // Under `no_log` it hides the message.
  const { warn } = templar.surroundings;
  const progress = noLog ? undefined : (text: string): void => run.emit({ type: 'progress', text });
  const say = noLog ? undefined : (message: string): void => run.emit({ type: 'notice', message });

  const origin = { name: titleOf(task), place: task.place, host, noLog };

  const callWith = (args: Dict, signal: AbortSignal): Promise<Dict> => {
    const mode = checks ? 'check' : 'real';
    return (
      run.options.overseer?.call?.(
        { task, action, args, mode, origin, templar, inLoop, isApart: detached || become !== undefined },
        (altered, chosen) => callIn(chosen, altered, signal),
      ) ?? callIn(mode, args, signal)
    );
  };
  const callIn = async (mode: Mode, args: Dict, signal: AbortSignal): Promise<Dict> => {
    const [checkMode, planned] = [mode !== 'real', mode === 'planned'];
    const call = { name: task.written, checkMode, planned, diffMode, env, cwd, signal, session, origin, progress };
    const launcher = new Launcher(call, added ?? {}, become);
    const context: ActionContext = {
      name: task.written,
      checkMode,
      planned,
      diffMode,
      env,
      cwd,
      signal,
      session,
      origin,
      progress,
      task,
      play: batch.play,
      host,
      templar,
      files,
      prompt,
      hold: run.options.hold,
      warn,
      say,
      launcher,
      verbosity: settings.verbosity,
      noLog,
      inLoop,
      target,
      jobSeconds: detached && !planned ? asyncSeconds : undefined,
      changeInventory: (change) => {
        run.inventoryChanges.push(change);
        return change(run.variables.inventory);
      },
    };
    return action.run(args, context);
  };
  const call = (args: Dict): Promise<Dict> => {
    const limited = (signal: AbortSignal): Promise<Dict> =>
      asyncSeconds > 0 && !detached
        ? awaitedJob((seconds) => within(seconds, signal, (inner) => callWith(args, inner)), asyncSeconds, poll, {
            templar,
            env,
            cwd,
          })
        : callWith(args, signal);
    return timeout > 0
      ? within(timeout, run.signal, limited).then((result) => result ?? timedOut(timeout))
      : limited(run.signal);
  };
  return { templar, diffMode, warn, call };
}

/** Gives nothing if the work outlasts its time, which also aborts it. */
async function within(
  seconds: number,
  outer: AbortSignal,
  work: (signal: AbortSignal) => Promise<Dict>,
): Promise<Dict | undefined> {
  const clock = new AbortController();
  let timer: NodeJS.Timeout | undefined;
  const expiry = new Promise<undefined>((resolve) => {
    timer = setTimeout(() => resolve(undefined), Math.min(seconds * 1000, 2 ** 31 - 1));
  });
  const result = await Promise.race([work(AbortSignal.any([outer, clock.signal])), expiry]).finally(() =>
    clearTimeout(timer),
  );
  if (result === undefined) clock.abort(new Error(`Timed out after ${seconds} second(s).`));
  return result;
}

function timedOut(period: number): Dict {
  return dictOf({ failed: true, msg: `Timed out after ${period} second(s).`, timedout: dictOf({ period }) });
}
