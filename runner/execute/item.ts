import { setImmediate } from 'node:timers/promises';
import { HIDDEN_WARNING } from '../../modules/sdk/no-log.ts';
import { InputError } from '../../modules/values/errors.ts';
import { TimedOut } from '../../modules/values/turns.ts';
import { type Dict, dictOf } from '../../modules/values/value.ts';
import { actionOf } from '../actions/resolved.ts';
import type { Keyword, Task } from '../playbook/model.ts';
import { chooseAction, TEMPLATED_ACTION } from '../playbook/task.ts';
import { TemplateText } from '../template/authored.ts';
import type { Templar } from '../template/templar.ts';
import type { LayeredVariables } from '../variables/layers.ts';
import { adviseOnTypes } from './advice.ts';
import { renderArguments } from './arguments.ts';
import type { Assignment } from './assignment.ts';
import { remoteHostProblem } from './connection.ts';
import { prepareInvocation } from './invoke.ts';
import { firstFalse, renderBoolean, renderNumber, renderText } from './keywords.ts';
import { failureOf, type TaskOutcome } from './outcome.ts';
import { markException } from './result.ts';
import { tryUntilDone } from './retries.ts';

/** Runs a task once, with its retries. Facts that it sets go to `pending`, where later items of a loop see them. */
export async function runItem(
  assignment: Assignment,
  variables: LayeredVariables,
  pending: Dict,
  inLoop = false,
): Promise<TaskOutcome> {
  const { task, host, batch } = assignment;
  const { run } = batch;
  const { keywords, when } = task.scope;
  const started = process.uptime();
  let timeout = run.settings.taskTimeout;
  let seen = variables;
  const templarWith = (...locals: Dict[]): Templar => {
    const made = run.variables.templar(batch.subject(task.scope, host), seen.with(...locals));
    return timeout > 0 || keywords.has('no_log') ? made.amid({ timeout, warn }) : made;
  };
  // Until `no_log` is known, having it at all hides the outcome.
  let noLog = keywords.has('no_log') || run.settings.noLog;
  const warn = (message: string): void => run.warn(noLog ? HIDDEN_WARNING : message);
  let templar = templarWith();
  let delegate: string | undefined;
  const finish = (outcome: Pick<TaskOutcome, 'result'> & Partial<TaskOutcome>): TaskOutcome => {
    markException(outcome.result);
    return { templar, noLog, delegate, seconds: process.uptime() - started, ...outcome };
  };
  // Each `await` has a cost, so a task pays only for the keywords that it has.
  if (Date.now() - lastBreath >= BREATH_MS) await breathe();
  try {
    // A broken `no_log` is an error only for a task that is to run.
    const hides = keywords.has('no_log') ? renderBoolean(keywords.get('no_log'), templar) : undefined;
    if (hides) noLog = (await hides.catch(() => true)) ?? run.settings.noLog;
    if (keywords.has('timeout')) {
      timeout = (await renderNumber(keywords.get('timeout'), templar).catch(() => 0)) ?? timeout;
      templar = templarWith();
    }
    if (keywords.has('delegate_to')) delegate = await delegateOf(task, templar);
    const delegation =
      delegate === undefined
        ? undefined
        : await run.variables.delegate(batch.subject(task.scope, host), variables, delegate);
    if (delegation) {
      seen = delegation.variables;
      templar = templarWith();
    }
    const target = delegation?.target ?? templar;
    const unmet = when.length > 0 && (await firstFalse(when, templar));
    if (unmet) return finish({ result: skipFor(unmet) });
    if (hides) await hides;
    const chosen = task.action === TEMPLATED_ACTION ? await chooseAction(task, templar, batch.loader) : task;
    const action = actionOf(chosen);
    const refusal = action.needsConnection && (await remoteHostProblem(delegate ?? host, target));
    if (refusal) return finish({ result: dictOf({ changed: false, msg: refusal, unreachable: true }) });
    const args = await renderArguments(chosen, templar, run);
    const settled = chosen === task ? assignment : { ...assignment, task: chosen };
    const invocation = await prepareInvocation(settled, { templar, target, noLog, inLoop });
    const outcome = finish({
      action,
      showDiff: invocation.diffMode,
      ...(await tryUntilDone(settled, invocation, args, templarWith, pending)),
      // Without its own result, which a loop may have to make smaller.
      ...(inLoop && { templar: templarWith() }),
    });
    return outcome.problem ? await adviseOnTypes(outcome, chosen) : outcome;
  } catch (error) {
    run.signal.throwIfAborted();
    const failure = failureOf(error, task);
    if (error instanceof TimedOut) failure.result.set('timedout', dictOf({ period: error.seconds }));
    return finish(failure);
  }
}

/** The host that `delegate_to` names. It is worked out before `when`, which may read that host's variables. */
async function delegateOf({ scope }: Task, templar: Templar): Promise<string | undefined> {
  const keyword = scope.keywords.get('delegate_to');
  const name = await renderText(keyword, templar);
  if (name === '' && keyword?.value !== '')
    throw new InputError('Empty hostname: delegate_to must name a host', keyword?.place);
  return name || undefined;
}

const BREATH_MS = 50;
let lastBreath = 0;

/** Tasks that wait for nothing would keep Ctrl-C and the output waiting until the last of them. */
async function breathe(): Promise<void> {
  await setImmediate();
  lastBreath = Date.now();
}

export function skipFor({ value }: Keyword): Dict {
  const false_condition = value instanceof TemplateText ? value.text : value;
  return dictOf({ changed: false, skipped: true, skip_reason: 'Conditional result was False', false_condition });
}
