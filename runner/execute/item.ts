import { setImmediate, setTimeout as sleep } from 'node:timers/promises';
import { InputError, messageOf } from '../../modules/values/errors.ts';
import { splitLines, str } from '../../modules/values/text.ts';
import { type Dict, dictOf, isDict } from '../../modules/values/value.ts';
import { asList, entriesOf, keywordOf } from '../playbook/keywords.ts';
import type { Keyword, Task } from '../playbook/model.ts';
import { chooseAction, TEMPLATED_ACTION } from '../playbook/task.ts';
import { TemplateText } from '../template/authored.ts';
import type { Templar } from '../template/templar.ts';
import type { LayeredVariables } from '../variables/layers.ts';
import { renderArguments } from './arguments.ts';
import type { Assignment } from './assignment.ts';
import { remoteHostProblem } from './connection.ts';
import type { Problem } from './events.ts';
import { type Invocation, prepareInvocation } from './invoke.ts';
import { firstFalse, renderBoolean, renderNumber, renderText } from './keywords.ts';
import { isSet, type Outcome } from './outcome.ts';

/** Runs a task once, with its retries. Facts that it sets go to `pending`, where later items of a loop see them. */
export async function runItem(
  assignment: Assignment,
  variables: LayeredVariables,
  pending: Dict,
  inLoop = false,
): Promise<Outcome> {
  const { task, host, batch } = assignment;
  const { run } = batch;
  const { keywords, when } = task.scope;
  const started = process.uptime();
  const templarWith = (...locals: Dict[]): Templar =>
    run.variables.templar(batch.subject(task.scope, host), variables.with(...locals));
  const templar = templarWith();
  // Until `no_log` is known, having it at all hides the outcome.
  let noLog = keywords.has('no_log') || run.settings.noLog;
  let delegate: string | undefined;
  const finish = (outcome: Pick<Outcome, 'result'> & Partial<Outcome>): Outcome => ({
    templar,
    noLog,
    delegate,
    seconds: process.uptime() - started,
    ...outcome,
  });
  // Each `await` has a cost, so a task pays only for the keywords that it has.
  if (Date.now() - lastBreath >= BREATH_MS) await breathe();
  try {
    // A broken `no_log` is an error only for a task that is to run.
    const hides = keywords.has('no_log') ? renderBoolean(keywords.get('no_log'), templar) : undefined;
    if (hides) noLog = (await hides.catch(() => true)) ?? run.settings.noLog;
    const unmet = when.length > 0 && (await firstFalse(when, templar));
    if (unmet) return finish({ result: skipFor(unmet) });
    if (hides) await hides;
    if (keywords.has('delegate_to')) delegate = (await renderText(keywords.get('delegate_to'), templar)) || undefined;
    const target =
      delegate === undefined ? templar : await run.variables.templarFor(batch.subject(task.scope, delegate));
    const chosen = task.action === TEMPLATED_ACTION ? await chooseAction(task, templar, batch.loader) : task;
    const refusal = chosen.action.needsConnection && (await remoteHostProblem(delegate ?? host, target));
    if (refusal) return finish({ result: dictOf({ changed: false, msg: refusal, unreachable: true }) });
    const args = await renderArguments(chosen, templar, run);
    const invocation = await prepareInvocation({ ...assignment, task: chosen }, { templar, target, noLog, inLoop });
    return finish({
      module: chosen.action.name,
      showDiff: invocation.diffMode,
      ...(await attempts(assignment, invocation, args, templarWith, pending)),
    });
  } catch (error) {
    run.signal.throwIfAborted();
    return finish(failureOf(error, task));
  }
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

/** A task that could not run at all. */
export function failureOf(error: unknown, task: Task): { result: Dict; problem: Problem } {
  const message = `Task failed: ${messageOf(error)}`;
  const place = (error instanceof InputError && error.place) || task.place;
  return { result: dictOf({ changed: false, failed: true, msg: message }), problem: { message, place } };
}

async function attempts(
  { task, info, host, batch: { run } }: Assignment,
  invocation: Invocation,
  args: Dict,
  templarWith: (...locals: Dict[]) => Templar,
  pending: Dict,
): Promise<Pick<Outcome, 'result' | 'templar' | 'hints' | 'problem'>> {
  const { source } = task;
  const until = entriesOf(source, 'until');
  const retries = Math.floor(
    (await renderNumber(keywordOf(source, 'retries'), invocation.templar)) ?? (until.length > 0 ? 3 : 0),
  );
  const register = source.get('register');
  for (let attempt = 1; ; attempt++) {
    const { result, hints } = settle(await invocation.call(args), task.action.name, invocation.warn);
    run.signal.throwIfAborted();
    if (retries > 0) result.set('attempts', attempt);
    const facts = result.get('ansible_facts');
    if (isDict(facts) && !task.scope.keywords.has('delegate_facts'))
      for (const [name, value] of facts) pending.set(name, value);
    // A template may keep what it has read, so each sees a result of its own.
    const judge = (): Templar => (register ? templarWith(new Map([[register, new Map(result)]])) : templarWith());
    let done: boolean;
    try {
      if (!isSet(result, 'skipped')) await overrule(result, source, judge);
      done = retries <= 0 || (until.length > 0 ? !(await firstFalse(until, judge())) : !isSet(result, 'failed'));
    } catch (error) {
      // The module has run, so what it did stays in the result.
      const { problem } = failureOf(error, task);
      if (!result.get('msg')) result.set('msg', problem.message);
      return { result: result.set('failed', true), templar: judge(), hints, problem };
    }
    const templar = judge();
    if (done || attempt > retries) {
      if (!done) result.set('attempts', retries).set('failed', true);
      return { result, templar, hints, problem: problemOf(result, task, done) };
    }
    run.emit({ type: 'retry', task: info, host, left: retries - attempt + 1 });
    const delay = (await renderNumber(keywordOf(source, 'delay'), templar)) ?? 5;
    await sleep((delay < 0 ? 1 : delay) * 1000, undefined, { signal: run.signal });
  }
}

/** Fills in the keys that every result has, and takes out those meant for the runner. */
function settle(raw: Dict, module: string, warn: (message: string) => void): { result: Dict; hints: Dict } {
  const result: Dict = new Map();
  const hints: Dict = new Map();
  for (const [key, value] of raw) (str(key).startsWith('_ansible_') ? hints : result).set(key, value);
  for (const warning of asList(result.get('warnings'))) warn(str(warning));
  for (const stream of module === 'pause' ? [] : ['stdout', 'stderr']) {
    const text = result.get(stream);
    if (typeof text === 'string' && !result.has(`${stream}_lines`)) result.set(`${stream}_lines`, splitLines(text));
  }
  if (!result.has('failed') && !endsOnController(module, result))
    result.set('failed', !['0', 'None'].includes(str(result.get('rc') ?? 0)));
  if (!result.has('changed')) result.set('changed', false);
  return { result, hints };
}

const SKIP_ON_CONTROLLER = new Set(['script', 'fetch', 'uri', 'unarchive']);

/** Ansible gives no `failed` to an include, or to a task that its action plugin skips. */
function endsOnController(module: string, result: Dict): boolean {
  if (module === 'include_tasks' || module === 'include_role') return true;
  const isSkipped = SKIP_ON_CONTROLLER.has(module) && isSet(result, 'skipped');
  return isSkipped && !str(result.get('msg') ?? '').startsWith('remote module');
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
    if (key === 'failed') result.set('failed_when_result', verdict);
  }
}

function problemOf(result: Dict, { place }: Task, done: boolean): Problem | undefined {
  if (!isSet(result, 'failed')) return undefined;
  const fallback = !done
    ? 'the `until` condition was still false after the last retry'
    : 'the `failed_when` condition was true';
  return { message: `Task failed: ${str(result.get('msg') ?? '') || fallback}`, place };
}
