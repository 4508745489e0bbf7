import type { Task } from '../playbook/model.ts';
import type { Templar } from '../template/templar.ts';
import type { Batch } from './batch.ts';
import type { TaskInfo } from './events.ts';
import { stopsEveryHost } from './fatal.ts';
import type { Frame } from './frame.ts';
import { loadIncludes, runIncludes } from './includes.ts';
import { renderBoolean, renderNumber } from './keywords.ts';
import { runLoop } from './loop.ts';
import { displayName, titleOf } from './names.ts';
import type { Outcome } from './outcome.ts';
import { inParallel } from './pool.ts';
import { record } from './record.ts';

/** These act on the run, not on a host, so they run once however many hosts the play has. */
const ONCE_FOR_ALL = new Set(['add_host', 'pause']);

/** Runs a task on some hosts, and whatever it includes. Gives the hosts that failed. */
export async function runTask(task: Task, hosts: readonly string[], frame: Frame): Promise<Iterable<string>> {
  const { batch } = frame;
  const { settings, variables, lost } = batch.run;
  const { keywords } = task.scope;
  const templar = await variables.templarFor(batch.subject(task.scope, hosts[0] ?? ''));
  const info = await announce(task, templar, batch);
  const once = ONCE_FOR_ALL.has(task.action.name) || (await renderBoolean(keywords.get('run_once'), templar));
  const throttle = (await renderNumber(keywords.get('throttle'), templar)) || settings.forks;

  const failed = new Set<string>();
  const passed = new Map<string, Outcome>();
  await inParallel(once ? hosts.slice(0, 1) : hosts, Math.min(throttle, settings.forks), async (host) => {
    const outcome = await runLoop({ task, info, host, batch });
    const verdict = await record(outcome, { task, info, host, batch }, once ? hosts : [host], frame);
    if (verdict === 'failed') failed.add(host);
    else if (verdict === 'passed') passed.set(host, outcome);
  });
  const troubled = failed.size > 0 || hosts.some((host) => lost.get(host) === 'unreachable');
  if (troubled && (await stopsEveryHost(task, templar, frame))) return hosts;
  if (once && failed.size > 0) return hosts;
  if (task.action.name !== 'include_tasks' && task.action.name !== 'include_role') return failed;
  const inOrder = hosts.flatMap((host) => {
    const outcome = passed.get(host);
    return outcome ? [{ host, outcome }] : [];
  });
  const includes = await loadIncludes(task, info, inOrder, frame);
  if (includes.failed.size > 0 && (await stopsEveryHost(task, templar, frame))) return hosts;
  return [...failed, ...(await runIncludes(includes, frame))];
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
