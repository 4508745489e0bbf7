import { InputError, messageOf } from '../../modules/values/errors.ts';
import { type Dict, dictOf, isDict, isTruthy, type Value } from '../../modules/values/value.ts';
import type { ResolvedAction } from '../actions/resolved.ts';
import { asList } from '../playbook/keywords.ts';
import type { Task } from '../playbook/model.ts';
import { Deferred } from '../template/authored.ts';
import type { Templar } from '../template/templar.ts';
import type { Problem, ResultEvent, Status, TaskInfo } from './events.ts';

/** What became of a task, or of one item of its loop, on one host. */
export interface TaskOutcome {
  /** As `register` stores it. */
  readonly result: Dict;
  /** With the task's variables, the loop's among them. */
  readonly templar: Templar;
  readonly noLog: boolean;
  readonly seconds: number;
  /** The action that ran. */
  readonly action?: ResolvedAction | undefined;
  readonly delegate?: string | undefined;
  /** The `_ansible_*` keys of the result, which only the runner reads. */
  readonly hints?: Dict | undefined;
  /** The loop's variables, if the item is or holds a `!vault` value. */
  readonly marked?: Dict | undefined;
  readonly showDiff?: boolean | undefined;
  readonly problem?: Problem | undefined;
  /** For an item: `item` and the other variables of its loop, and its label. */
  readonly loopVars?: Dict | undefined;
  readonly label?: Value | undefined;
  readonly items?: readonly TaskOutcome[] | undefined;
}

export function isSet(result: Dict, key: string): boolean {
  return isTruthy(result.get(key) ?? false);
}

export function statusOf(result: Dict): Status {
  if (isSet(result, 'unreachable')) return 'unreachable';
  if (isFailure(result)) return 'failed';
  return isSet(result, 'skipped') ? 'skipped' : isSet(result, 'changed') ? 'changed' : 'ok';
}

/** `failed_when` has the last word, even over an `until` that ran out of tries. */
function isFailure(result: Dict): boolean {
  const items = result.get('results');
  if (!isSet(result, 'failed')) return false;
  if (result.has('failed_when_result')) return isSet(result, 'failed_when_result');
  const failedItems = (Array.isArray(items) ? items : []).filter((item) => isDict(item) && isSet(item, 'failed'));
  return (
    failedItems.length === 0 || failedItems.some((item) => isDict(item) && item.get('failed_when_result') !== false)
  );
}

const CENSORED = "the output has been hidden due to the fact that 'no_log: true' was specified for this result";
const CENSORED_LABEL = '(censored due to no_log)';

/** The event for an outcome. This is the one place where `no_log` is applied, so no report can miss it. */
export function eventFor(
  outcome: TaskOutcome,
  task: TaskInfo,
  host: string,
  handled?: ResultEvent['handled'],
): ResultEvent {
  const { hints, problem } = outcome;
  const result = outcome.items ? reported(outcome.result) : outcome.result;
  const module = outcome.action?.name ?? task.module;
  const diff = hints?.get('_ansible_printed_diff');
  const hidden = outcome.noLog || isTruthy(hints?.get('_ansible_no_log') ?? false);
  return {
    type: outcome.loopVars ? 'item' : 'result',
    task: module === task.module ? task : { ...task, module },
    host,
    handled,
    delegate: outcome.delegate,
    seconds: outcome.seconds,
    status: statusOf(result),
    looped: Boolean(outcome.items?.length),
    result: hidden
      ? new Map([['censored', CENSORED], ...[...result].filter(([key]) => key === 'changed' || key === 'attempts')])
      : diff
        ? new Map(result).set('diff', diff)
        : result,
    label: hidden ? outcome.loopVars && CENSORED_LABEL : outcome.label,
    problem: hidden ? problem && { message: `Task failed: ${CENSORED}`, place: undefined } : problem,
    verbose: !hidden && hints?.get('_ansible_verbose_always') === true,
    showDiff: !hidden && (outcome.showDiff === true || hints?.get('_ansible_diff') === true),
  };
}

/** A task that could not run at all. */
export function failureOf(error: unknown, task: Task): { result: Dict; problem: Problem } {
  const message = `Task failed: ${messageOf(error)}`;
  const place = (error instanceof InputError && error.place) || task.place;
  return { result: dictOf({ changed: false, failed: true, msg: message }), problem: { message, place } };
}

/** A loop's items keep their arguments, and the earlier versions of a fact, for `register` alone. */
function reported(summary: Dict): Dict {
  const results = asList(summary.get('results')).filter(isDict);
  if (!results.some((result) => result.has('invocation') || result.has('ansible_facts'))) return summary;
  const shown = results.map((result) => {
    const kept = new Map([...result].filter(([key]) => key !== 'invocation'));
    const facts = result.get('ansible_facts');
    if (!isDict(facts)) return kept;
    return kept.set('ansible_facts', new Map([...facts].filter(([, value]) => !(value instanceof Deferred))));
  });
  return new Map(summary).set('results', shown);
}
