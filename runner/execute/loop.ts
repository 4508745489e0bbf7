import { setTimeout as sleep } from 'node:timers/promises';
import { InputError } from '../../modules/values/errors.ts';
import { type Dict, dictOf, isDict, typeName, type Value } from '../../modules/values/value.ts';
import { asList, entriesOf, keywordOf } from '../playbook/keywords.ts';
import type { Keyword, Task } from '../playbook/model.ts';
import { variableNameProblem } from '../playbook/variable-names.ts';
import { marked } from '../template/marked-text.ts';
import { withAdvice } from '../template/older/advice.ts';
import { LOOP_ACTION } from '../template/plugins.ts';
import type { Templar } from '../template/templar.ts';
import { Undefined, UndefinedError } from '../template/undefined.ts';
import type { LayeredVariables } from '../variables/layers.ts';
import type { Assignment } from './assignment.ts';
import { runItem, skipFor } from './item.ts';
import { firstFalse, renderBoolean, renderNumber, renderText } from './keywords.ts';
import { eventFor, failureOf, isSet, type TaskOutcome } from './outcome.ts';
import { markException } from './result.ts';
import { SupersededFacts } from './superseded.ts';

/** Runs a task on one host: once, or for each item of its loop. */
export function runLoop(assignment: Assignment): Promise<TaskOutcome> {
  return assignment.batch.run.options.overseer?.task?.(assignment, () => runEach(assignment)) ?? runEach(assignment);
}

async function runEach(assignment: Assignment): Promise<TaskOutcome> {
  const { task, host, batch } = assignment;
  const store = batch.run.variables;
  const pending: Dict = new Map();
  const subject = batch.subject(task.scope, host, pending);
  const variables = await store.variablesFor(subject);
  const key = loopKeyOf(task);
  if (key === undefined) return runItem(assignment, variables, pending);
  const plain = store.templar(subject, variables);
  // A `no_log` that needs the item hides whatever comes before there is one.
  const hides =
    (await renderBoolean(task.scope.keywords.get('no_log'), plain).catch(() => true)) ?? batch.run.settings.noLog;
  const templar = hides ? plain : plain.amid({ warn: batch.run.warn });
  const started = process.uptime();
  try {
    let items: Value[];
    try {
      items = await itemsOf(task, key, templar);
    } catch (error) {
      // `when: list is defined` guards a loop over that list.
      const guard =
        error instanceof UndefinedError && (await firstFalse(task.scope.when, templar).catch(() => undefined));
      if (!guard) throw error;
      return { result: skipFor(guard), templar, noLog: false, seconds: 0 };
    }
    const outcomes = await runItems(items, assignment, variables, pending, templar);
    const seconds = process.uptime() - started;
    return {
      result: summarize(outcomes),
      templar: outcomes.at(-1)?.templar ?? templar,
      noLog: outcomes.some(({ noLog }) => noLog),
      seconds,
      items: outcomes,
    };
  } catch (error) {
    batch.run.signal.throwIfAborted();
    const failure = failureOf(error, task);
    markException(failure.result);
    return { ...failure, templar, noLog: hides, seconds: 0 };
  }
}

function loopKeyOf({ source }: Task): string | undefined {
  for (const [key, value] of source) {
    if (typeof key === 'string' && value !== null && (key === 'loop' || key.startsWith('with_'))) return key;
  }
  return undefined;
}

async function itemsOf(task: Task, key: string, templar: Templar): Promise<Value[]> {
  const { value, place } = keywordOf(task.source, key) ?? { value: null };
  if (key === 'loop') {
    const items = (await templar.render(value)) ?? null;
    if (Array.isArray(items)) return items;
    const error = new InputError(`\`loop\` must resolve to a 'list', but it gave a '${typeName(items)}'.`, place);
    return withAdvice(error, templar, async (older) => {
      if (!Array.isArray(await older.render(value))) throw error;
    });
  }
  const lookup = key.slice('with_'.length);
  const terms = lookup === 'first_found' ? await definedTerms(value, templar) : await templar.render(value);
  const named = new Map(lookup === 'first_found' ? [[LOOP_ACTION, task.written]] : []);
  try {
    return await templar.lookup(lookup, terms === null ? [null] : asList(terms), named);
  } catch (error) {
    if (error instanceof InputError) error.place ??= place;
    throw error;
  }
}

/** `with_first_found` passes over a name that uses an undefined variable. */
async function definedTerms(terms: Value, templar: Templar): Promise<Value | undefined> {
  const isDefined = (value: Value): boolean => !(value instanceof Undefined);
  const pruned = (value: Value): Value => {
    if (Array.isArray(value)) return value.filter(isDefined).map(pruned);
    if (!isDict(value)) return value;
    return new Map([...value].filter(([, entry]) => isDefined(entry)).map(([key, entry]) => [key, pruned(entry)]));
  };
  const partial = (await templar.with({ '': terms }).sharedVariable('')) ?? null;
  return isDefined(partial) ? templar.render(pruned(partial)) : undefined;
}

async function runItems(
  items: Value[],
  assignment: Assignment,
  variables: LayeredVariables,
  pending: Dict,
  templar: Templar,
): Promise<TaskOutcome[]> {
  const { task, info, host, batch } = assignment;
  const written = task.source.get('loop_control');
  const control: Dict = isDict(written) ? written : new Map();
  const variableName = async (keyword: string): Promise<string | undefined> => {
    const name = await renderText(keywordOf(control, keyword), templar);
    const problem = name !== undefined && variableNameProblem(name);
    if (problem) throw new InputError(`Invalid '${keyword}': ${problem}`, keywordOf(control, keyword)?.place);
    return name;
  };
  const name = (await variableName('loop_var')) ?? 'item';
  const indexName = await variableName('index_var');
  const pause = await renderNumber(keywordOf(control, 'pause'), templar);
  const extended = await renderBoolean(keywordOf(control, 'extended'), templar);
  const withAll = (await renderBoolean(keywordOf(control, 'extended_allitems'), templar)) ?? true;
  const breakWhen = entriesOf(control, 'break_when');
  const register = task.source.get('register');

  const outcomes: TaskOutcome[] = [];
  const superseded = new SupersededFacts(outcomes, Boolean(register));
  for (const [index, item] of items.entries()) {
    batch.run.signal.throwIfAborted();
    if (pause && index > 0) await sleep(pause * 1000, undefined, { signal: batch.run.signal });
    const loopVars = dictOf({ [name]: item, ansible_loop_var: name });
    if (indexName) loopVars.set(indexName, index).set('ansible_index_var', indexName);
    if (extended) loopVars.set('ansible_loop', position(items, index, withAll));
    const seen = marked(items) === items ? loopVars : new Map(loopVars).set(name, marked(items)[index] ?? null);
    const ran = await runItem(assignment, variables.with(seen), pending, true);
    const result = new Map([...ran.result, ...loopVars]);
    if (register) pending.set(register, result);
    const outcome = Object.assign(ran, { result, loopVars, label: item, marked: seen === loopVars ? undefined : seen });
    if (control.has('label')) Object.assign(outcome, await labelled(keywordOf(control, 'label'), outcome));
    outcomes.push(outcome);
    superseded.shrink();
    batch.run.emit(eventFor(outcome, info, host));
    if (breakWhen.length > 0 && !(await firstFalse(breakWhen, ran.templar))) break;
  }
  return outcomes;
}

/** An item's label. One that uses an undefined variable fails the item. */
async function labelled(label: Keyword | undefined, { templar, result }: TaskOutcome): Promise<Partial<TaskOutcome>> {
  try {
    return { label: (await templar.render(label?.value ?? null)) ?? null };
  } catch (error) {
    if (!(error instanceof UndefinedError)) throw error;
    const message = `Failed to template loop_control.label: ${error.message}`;
    result.set('failed', true).set('msg', message);
    return { problem: { message, place: label?.place } };
  }
}

function position(items: Value[], index: number, withAll: boolean): Dict {
  const { length } = items;
  const loop = dictOf({
    ...(withAll && { allitems: items }),
    index: index + 1,
    index0: index,
    first: index === 0,
    last: index === length - 1,
    length,
    revindex: length - index,
    revindex0: length - index - 1,
  });
  if (index < length - 1) loop.set('nextitem', items[index + 1] ?? null);
  return index > 0 ? loop.set('previtem', items[index - 1] ?? null) : loop;
}

function summarize(outcomes: readonly TaskOutcome[]): Dict {
  const results = outcomes.map(({ result }) => result);
  if (results.length === 0)
    return dictOf({ changed: false, skipped: true, skipped_reason: 'No items in the list', results });
  const some = (key: string): boolean => results.some((result) => isSet(result, key));
  const skipped = results.every((result) => isSet(result, 'skipped'));
  const failed = some('failed');
  return dictOf({
    results,
    skipped,
    ...(failed && { failed }),
    ...(some('unreachable') && { unreachable: true }),
    changed: some('changed'),
    msg: failed ? 'One or more items failed' : skipped ? 'All items skipped' : 'All items completed',
  });
}
