import { str } from '../../modules/values/text.ts';
import { dictAt, dictOf, isDict, type Value } from '../../modules/values/value.ts';
import { isInclude } from '../playbook/actions.ts';
import type { Task } from '../playbook/model.ts';
import { marked } from '../template/marked-text.ts';
import { GATHERED } from '../variables/host-state.ts';
import type { Assignment } from './assignment.ts';
import { isRescuable } from './cursor.ts';
import { rememberFailure } from './failed-task.ts';
import { notify } from './handlers.ts';
import { renderBoolean, renderNames } from './keywords.ts';
import { eventFor, isSet, statusOf, type TaskOutcome } from './outcome.ts';
import { registered } from './registered.ts';

/** `other` is a skip, or trouble that is ignored. */
export type Verdict = 'passed' | 'failed' | 'unreachable' | 'other';

/**
 * Applies an outcome to the run and reports it. `sharers` get its facts and registered result: under `run_once`,
 * that is every host.
 */
export async function record(
  outcome: TaskOutcome,
  assignment: Assignment,
  sharers: readonly string[],
): Promise<Verdict> {
  const { task, info, host, batch } = assignment;
  const { stats, variables, lost, emit } = batch.run;
  const { result, templar } = outcome;
  const assign = (name: Value, value: Value): void => {
    for (const sharer of sharers) variables.state(sharer).assigned.set(name, value);
  };
  const status = statusOf(result);
  if (status === 'ok' || status === 'changed') {
    const owners = new Set<string>();
    for (const part of outcome.items ?? [outcome])
      if (!isSet(part.result, 'skipped')) await applyEffects(part, assignment, sharers, owners);
    for (const owner of owners) batch.run.states.saveFacts(owner);
  }
  const register = task.source.get('register');
  if (register) assign(register, registered(outcome));
  if (status !== 'skipped' && status !== 'unreachable') batch.of(host).ran(task);

  const isTrouble = status === 'failed' || status === 'unreachable';
  const ignored = isTrouble && (await isIgnored(outcome, status, task));
  const handled = ignored
    ? 'ignored'
    : status === 'failed' && isRescuable(batch.of(host).cursor)
      ? 'rescued'
      : undefined;
  if (handled) stats.count(host, handled);
  if (status === 'skipped' || (isTrouble && !handled)) stats.count(host, status);
  else if (ignored || (!isTrouble && !isInclude(task.action))) {
    stats.count(host, 'ok');
    if (isSet(result, 'changed')) stats.count(host, 'changed');
  }
  if (handled === 'rescued') {
    const name = str((await templar.render(task.source.get('name') ?? '').catch(() => '')) ?? '');
    rememberFailure(task, name, result, variables.state(host));
  }
  if (status === 'unreachable' && !ignored) {
    lost.set(host, status);
    batch.remove(host);
  }
  if (status === 'changed') await notifyHandlers(outcome, assignment);
  emit(eventFor(outcome, info, host, handled));
  if (isTrouble && !ignored) return status;
  return isTrouble || status === 'skipped' ? 'other' : 'passed';
}

/** In a loop, every item that went wrong must be ignored. */
async function isIgnored(outcome: TaskOutcome, status: 'failed' | 'unreachable', { scope }: Task): Promise<boolean> {
  const keyword = scope.keywords.get(status === 'failed' ? 'ignore_errors' : 'ignore_unreachable');
  for (const { result, templar } of outcome.items ?? [outcome]) {
    if (statusOf(result) === status && !(await renderBoolean(keyword, templar).catch(() => false))) return false;
  }
  return true;
}

async function notifyHandlers(outcome: TaskOutcome, { task, host, batch }: Assignment): Promise<void> {
  const keyword = task.scope.keywords.get('notify');
  if (!keyword) return;
  const names = new Set<string>();
  for (const { templar, result } of outcome.items ?? [outcome]) {
    if (!isSet(result, 'skipped')) for (const name of await renderNames(keyword.value, templar)) names.add(name);
  }
  for (const name of names) await notify(name, host, keyword.place, batch);
}

/**
 * Only the action itself may set a variable or a statistic: the same keys in another module's result are plain data.
 * Each host that gets facts is added to `owners`.
 */
async function applyEffects(
  outcome: TaskOutcome,
  assignment: Assignment,
  sharers: readonly string[],
  owners: Set<string>,
): Promise<void> {
  const { result, hints, delegate, templar } = outcome;
  const { task, batch } = assignment;
  const { variables, stats } = batch.run;
  const gives = outcome.action?.gives;
  const facts = result.get('ansible_facts');
  if (isDict(facts) && gives !== 'nothing') {
    const delegated =
      delegate !== undefined && (await renderBoolean(task.scope.keywords.get('delegate_facts'), templar));
    for (const owner of delegated ? [variables.inventory.find(delegate)?.name ?? delegate] : sharers) {
      const state = variables.state(owner);
      const own = gives === 'variables' ? state.assigned : gives === 'included variables' ? state.included : undefined;
      if (own) for (const [key, value] of marked(facts)) own.set(key, value);
      if (own && hints?.get('_ansible_facts_cacheable') !== true) continue;
      state.addFacts(facts);
      if (gives === 'gathered facts' && task.written.endsWith('gather_facts'))
        state.addFacts(dictOf({ [GATHERED]: true }));
      owners.add(owner);
    }
  }
  const added = gives === 'a host' && isSet(result, 'changed') && dictAt(result, 'add_host').get('host_name');
  if (added) batch.list(str(added));
  if (gives === 'statistics') {
    const order = dictAt(result, 'ansible_stats');
    for (const owner of isSet(order, 'per_host') ? sharers : ['_run'])
      stats.store(owner, dictAt(order, 'data'), isSet(order, 'aggregate'));
  }
}
