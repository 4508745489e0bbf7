import { actionOf } from '../actions/resolved.ts';
import { isInclude } from '../playbook/actions.ts';
import type { Task } from '../playbook/model.ts';
import type { Templar } from '../template/templar.ts';
import type { Batch } from './batch.ts';
import type { TaskInfo } from './events.ts';
import { stopsEveryHost } from './fatal.ts';
import type { Frame } from './frame.ts';
import { loadIncludes } from './includes.ts';
import { renderBoolean, renderNumber } from './keywords.ts';
import { runLoop } from './loop.ts';
import { displayName, titleOf } from './names.ts';
import type { TaskOutcome } from './outcome.ts';
import { inParallel } from './pool.ts';
import { record } from './record.ts';
import type { Sequel } from './sequel.ts';

/** Runs a task on some hosts, and loads whatever it includes. */
export async function runTask(task: Task, hosts: readonly string[], frame: Frame): Promise<Sequel> {
  const { batch } = frame;
  const { settings, variables, lost } = batch.run;
  const { keywords } = task.scope;
  const templar = await variables.templarFor(batch.subject(task.scope, hosts[0] ?? ''));
  const info = await announce(task, templar, batch);
  const once = actionOf(task).onceForAll || (await renderBoolean(keywords.get('run_once'), templar));
  const throttle = (await renderNumber(keywords.get('throttle'), templar)) || settings.forks;

  const failed = new Set<string>();
  const passed = new Map<string, TaskOutcome>();
  await inParallel(once ? hosts.slice(0, 1) : hosts, Math.min(throttle, settings.forks), async (host) => {
    const outcome = await runLoop({ task, info, host, batch });
    const verdict = await record(outcome, { task, info, host, batch }, once ? hosts : [host], frame);
    if (verdict === 'failed') failed.add(host);
    else if (verdict === 'passed') passed.set(host, outcome);
  });
  const troubled = failed.size > 0 || hosts.some((host) => lost.get(host) === 'unreachable');
  if (troubled && (await stopsEveryHost(task, templar, frame))) return { failed: hosts };
  if (once && failed.size > 0) return { failed: hosts };
  if (!isInclude(task.action)) return { failed };
  const inOrder = hosts.flatMap((host) => {
    const outcome = passed.get(host);
    return outcome ? [{ host, outcome }] : [];
  });
  const includes = await loadIncludes(task, info, inOrder, frame);
  if (includes.failed.size > 0 && (await stopsEveryHost(task, templar, frame))) return { failed: hosts };
  return { failed: [...failed, ...includes.failed], included: includes.included };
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
