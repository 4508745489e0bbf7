import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../modules/values/errors.ts';
import { str } from '../../modules/values/text.ts';
import { type Dict, isDict } from '../../modules/values/value.ts';
import { actionOf } from '../actions/resolved.ts';
import { entriesOf, keywordOf } from '../playbook/keywords.ts';
import type { Task } from '../playbook/model.ts';
import { marked } from '../template/marked-text.ts';
import type { Templar } from '../template/templar.ts';
import { HostState } from '../variables/host-state.ts';
import { secretsOf } from '../vault/secrets.ts';
import type { Assignment } from './assignment.ts';
import { waitOutDelay } from './between-tries.ts';
import type { Problem } from './events.ts';
import type { Invocation } from './invoke.ts';
import { firstFalse, renderBoolean, renderNumber } from './keywords.ts';
import { failureOf, isSet, statusOf, type TaskOutcome } from './outcome.ts';
import { settle } from './result.ts';

type Ending = Pick<TaskOutcome, 'result' | 'templar' | 'hints' | 'problem'>;

interface Try extends Ending {
  readonly done: boolean;
}

/** Calls a task's action, and again as `until` and `retries` ask. */
export async function tryUntilDone(
  { task, info, host, batch: { run } }: Assignment,
  invocation: Invocation,
  args: Dict,
  templarWith: (...locals: Dict[]) => Templar,
  pending: Dict,
): Promise<Ending> {
  const { source } = task;
  const { signal, session, options } = run;
  const action = actionOf(task);
  const until = entriesOf(source, 'until');
  const retries = Math.floor(
    (await renderNumber(keywordOf(source, 'retries'), invocation.templar)) ?? (until.length > 0 ? 3 : 0),
  );
  const register = source.get('register');

  const tryOnce = async (attempt: number): Promise<Try> => {
    const { result, hints } = settle(await invocation.call(args), action, invocation.warn);
    signal.throwIfAborted();
    secretsOf(session).addSecretData(result);
    if (retries > 0) result.set('attempts', attempt);
    await showFacts(result, task, invocation.templar, pending);
    // A template may keep what it has read, so each sees a result of its own.
    const judge = (): Templar => (register ? templarWith(new Map([[register, new Map(result)]])) : templarWith());
    try {
      if (!isSet(result, 'skipped')) await overrule(result, source, judge);
      const done = retries <= 0 || (until.length > 0 ? !(await firstFalse(until, judge())) : !isSet(result, 'failed'));
      return { result, templar: judge(), hints, done };
    } catch (error) {
      // The module has run, so what it did stays in the result.
      const { problem } = failureOf(error, task);
      if (!result.get('msg')) result.set('msg', problem.message);
      return { result: result.set('failed', true), templar: judge(), hints, problem, done: true };
    }
  };
  /** Ansible would have slept through a passing state, so only a success counts. */
  const tryEarly = async (attempt: number): Promise<Try | undefined> => {
    const tried = await tryOnce(attempt).catch(() => undefined);
    return tried?.done && !isSet(tried.result, 'failed') ? tried : undefined;
  };

  const lookout =
    retries > 0 && action.onlyReads?.(args)
      ? new (await import('../../modules/kubernetes/polling/lookout.ts')).Lookout(session)
      : undefined;
  let early: Try | undefined;
  for (let attempt = 1; ; attempt++) {
    const { result, templar, hints, problem, done } =
      early ?? (await (lookout?.record(() => tryOnce(attempt)) ?? tryOnce(attempt)));
    if (done || attempt > retries) {
      if (!done) result.set('attempts', retries).set('failed', true);
      if (options.pace && !action.statement) await sleep(options.pace * 1000, undefined, { signal });
      return { result, templar, hints, problem: problem ?? problemOf(result, task, done) };
    }
    const delay = (await renderNumber(keywordOf(source, 'delay'), templar)) ?? 5;
    const [seconds, left] = [delay < 0 ? 1 : delay, retries - attempt + 1];
    const announce = (): void => run.emit({ type: 'retry', task: info, host, left });
    const wait = async (): Promise<void> => {
      if (lookout) early = await lookout.tryOnChange(seconds, signal, () => tryEarly(attempt + 1));
      else await sleep(seconds * 1000, undefined, { signal });
    };
    const pause = options.betweenTries ?? waitOutDelay;
    const next = await pause({ task, args, result, seconds, left, signal, session, announce, wait });
    if (next === 'accept') return { result, templar, hints, problem: problemOf(result, task, true) };
  }
}

/** A task's own conditions, and the later items of its loop, see its facts before the run has stored them. */
async function showFacts(result: Dict, task: Task, templar: Templar, pending: Dict): Promise<void> {
  const facts = result.get('ansible_facts');
  const { gives } = actionOf(task);
  if (!isDict(facts) || gives === 'nothing') return;
  const { keywords } = task.scope;
  if (keywords.has('delegate_to') && (await renderBoolean(keywords.get('delegate_facts'), templar))) return;
  if (gives === 'variables' || gives === 'included variables') {
    for (const [name, value] of marked(facts)) pending.set(name, value);
    return;
  }
  const state = new HostState();
  const known = templar.surroundings.variables.get('ansible_facts');
  if (isDict(known)) state.namespacedFacts = known;
  state.addFacts(facts);
  for (const [name, value] of state.facts) pending.set(name, value);
  pending.set('ansible_facts', state.namespacedFacts);
}

async function overrule(result: Dict, source: Dict, judge: () => Templar): Promise<void> {
  for (const key of ['changed', 'failed']) {
    const conditions = entriesOf(source, `${key}_when`);
    if (conditions.length === 0) continue;
    const verdict = !(await firstFalse(conditions, judge()).catch((error: unknown) => {
      result.set(`${key}_when_result`, `Error while evaluating conditional: ${messageOf(error)}`);
      throw error;
    }));
    result.set(key, verdict);
    if (key === 'changed') continue;
    result.set('failed_when_result', verdict);
    const exception = result.get('exception');
    if (!verdict && exception) result.set('failed_when_suppressed_exception', exception).delete('exception');
  }
}

function problemOf(result: Dict, { place }: Task, done: boolean): Problem | undefined {
  if (statusOf(result) !== 'failed') return undefined;
  const fallback = !done
    ? 'the `until` condition was still false after the last retry'
    : 'the `failed_when` condition was true';
  return { message: `Task failed: ${str(result.get('msg') ?? '') || fallback}`, place };
}
