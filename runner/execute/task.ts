import { actionOf } from '../actions/resolved.ts';
import { isInclude } from '../playbook/actions.ts';
import type { Task } from '../playbook/model.ts';
import { chooseAction, TEMPLATED_ACTION } from '../playbook/task.ts';
import type { Templar } from '../template/templar.ts';
import type { Batch } from './batch.ts';
import type { TaskInfo } from './events.ts';
import { failHost, failOthers } from './failures.ts';
import { type HostOutcome, include } from './includes.ts';
import { renderBoolean, renderNumber } from './keywords.ts';
import { runLoop } from './loop.ts';
import { displayName, titleOf } from './names.ts';
import type { TaskOutcome } from './outcome.ts';
import { inParallel } from './pool.ts';
import { record, type Verdict } from './record.ts';
import type { Order } from './route.ts';

/** Runs a task on some hosts, and puts whatever it includes in their way. Gives the hosts on which it failed. */
export async function runTask(task: Task, hosts: readonly string[], order: Order, batch: Batch): Promise<string[]> {
  const { settings, variables } = batch.run;
  const { keywords } = task.scope;
  const templar = await variables.templarFor(batch.subject(task.scope, hosts[0] ?? ''));
  const info = await announce(task, templar, batch);
  const isShared = keywords.has('run_once') && (await renderBoolean(keywords.get('run_once'), templar));
  const chosen =
    task.action === TEMPLATED_ACTION ? await chooseAction(task, templar, batch.loader).catch(() => task) : task;
  const once = batch.inLockStep && (isShared || actionOf(chosen).onceForAll);
  const throttle = (await renderNumber(keywords.get('throttle'), templar)) || settings.forks;
  const sharersOf = (host: string): string[] => (isShared ? batch.reachable() : [host]);
  if (task.scope.inHandlers) batch.markHandled(task, once ? batch.hosts : hosts);

  const verdicts = new Map<string, Verdict>();
  const includers = new Map<string, TaskOutcome>();
  await inParallel(once ? hosts.slice(0, 1) : hosts, Math.min(throttle, settings.forks), async (host) => {
    const work = (): Promise<TaskOutcome> => runLoop({ task, info, host, batch });
    const outcome = await (batch.inLockStep ? work() : batch.gateOf(task).pass(Math.max(throttle, 1), work));
    const verdict = await record(outcome, { task, info, host, batch }, sharersOf(host));
    verdicts.set(host, verdict);
    if (verdict === 'passed' && isInclude(task.action)) includers.set(host, outcome);
  });
  const failed = hosts.filter((host) => verdicts.get(host) === 'failed');
  if (includers.size > 0) failed.push(...(await include(inOrder(hosts, includers), { task, info, batch }, order)));
  for (const host of failed) failHost(host, sharersOf(host), batch);
  const isTroubled = failed.length > 0 || hosts.some((host) => verdicts.get(host) === 'unreachable');
  if (!isTroubled || !batch.inLockStep) return failed;
  const isFatal = (await renderBoolean(keywords.get('any_errors_fatal'), templar)) ?? settings.anyErrorsFatal;
  if (isFatal) batch.struck ??= 'fatal error';
  if (isFatal || once) failOthers(failed, batch);
  return failed;
}

export async function announce(task: Task, templar: Templar, { run }: Batch): Promise<TaskInfo> {
  const written = task.source.get('name') ?? '';
  const name = titleOf(task, typeof written === 'string' ? written.trim() : await displayName(written, templar));
  const info = {
    id: ++run.tasksStarted,
    name,
    module: task.action.name,
    isHandler: task.scope.inHandlers,
    place: task.place,
  };
  run.emit({ type: 'task', task: info });
  return info;
}

function inOrder(hosts: readonly string[], outcomes: ReadonlyMap<string, TaskOutcome>): HostOutcome[] {
  return hosts.flatMap((host) => {
    const outcome = outcomes.get(host);
    return outcome ? [{ host, outcome }] : [];
  });
}
