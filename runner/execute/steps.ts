import { handlerKey } from '../playbook/handlers.ts';
import type { Block, RoleStep, Step } from '../playbook/model.ts';
import type { Batch } from './batch.ts';
import type { Frame } from './frame.ts';
import { runMeta } from './meta.ts';
import { isWanted } from './selection.ts';
import type { Sequel } from './sequel.ts';
import { runTask } from './task.ts';

export function topFrame(batch: Batch): Frame {
  return { batch, rescuable: false, finishing: false, role: undefined };
}

/** Each step finishes on every host before the next starts. Gives the hosts that failed. */
export async function runSteps(steps: readonly Step[], hosts: readonly string[], frame: Frame): Promise<Set<string>> {
  const { batch } = frame;
  const { lost } = batch.run;
  const failed = new Set<string>();
  const isActive = (host: string): boolean =>
    !failed.has(host) && !batch.ended.has(host) && lost.get(host) !== 'unreachable' && !frame.role?.ended.has(host);
  let active = hosts;
  for (const step of steps) {
    active = active.filter(isActive);
    const [first] = active;
    if (first === undefined) break;
    batch.run.signal.throwIfAborted();
    let newlyFailed: Iterable<string> = [];
    if (batch.aborted && !frame.finishing) newlyFailed = active;
    else if (step.kind === 'block') newlyFailed = await runBlock(step, active, frame);
    else if (step.kind === 'role') newlyFailed = await runRole(step, active, frame);
    else if (await isWanted(step, first, batch)) {
      const sequel = await (step.action.statement === 'meta' ? runMeta : runTask)(step, active, frame);
      newlyFailed = sequel.included || sequel.flush ? await runSequel(sequel, frame) : sequel.failed;
    }
    for (const host of newlyFailed) {
      failed.add(host);
      if (!frame.rescuable && !lost.has(host)) lost.set(host, 'failed');
    }
    const share = (batch.maxFailPercentage ?? 100) / 100;
    if (share < 1 && batch.hosts.filter((host) => lost.has(host)).length > share * batch.hosts.length)
      batch.aborted = true;
  }
  return failed;
}

/** Runs notified handlers in the order in which they were defined. Gives the hosts on which one failed. */
export async function flushHandlers(hosts: readonly string[], frame: Frame): Promise<Set<string>> {
  const { play, notified } = frame.batch;
  const failed = new Set<string>();
  for (const handler of play.handlers) {
    const waiting = notified.get(handlerKey(handler));
    if (!waiting?.size) continue;
    const due = hosts.filter((host) => (frame.finishing || !failed.has(host)) && waiting.delete(host));
    for (const host of await runSteps([handler], due, { ...frame, role: undefined })) failed.add(host);
  }
  return failed;
}

async function runSequel(sequel: Sequel, frame: Frame): Promise<Set<string>> {
  if (sequel.flush) return flushHandlers(sequel.flush, frame);
  const failed = new Set(sequel.failed);
  for (const { steps, hosts } of sequel.included ?? []) {
    const live = hosts.filter((host) => !failed.has(host));
    for (const host of await runSteps(steps, live, frame)) failed.add(host);
  }
  return failed;
}

async function runBlock(
  { block, rescue, always }: Block,
  hosts: readonly string[],
  frame: Frame,
): Promise<Set<string>> {
  let failed = await runSteps(block, hosts, rescue.length > 0 ? { ...frame, rescuable: true } : frame);
  if (rescue.length > 0 && failed.size > 0) {
    failed = await runSteps(
      rescue,
      hosts.filter((host) => failed.has(host)),
      frame,
    );
  }
  for (const host of await runSteps(always, hosts, { ...frame, finishing: true })) failed.add(host);
  return failed;
}

async function runRole(
  { role, dependencies, steps }: RoleStep,
  hosts: readonly string[],
  frame: Frame,
): Promise<Set<string>> {
  const { completedRoles } = frame.batch;
  const completed = completedRoles.get(role.identity) ?? new Set<string>();
  completedRoles.set(role.identity, completed);
  const failed = await runSteps(dependencies, hosts, frame);
  const progress = { touched: new Set<string>(), ended: new Set<string>() };
  const pending = hosts.filter((host) => !failed.has(host) && (role.allowDuplicates || !completed.has(host)));
  for (const host of await runSteps(steps, pending, { ...frame, role: progress })) failed.add(host);
  for (const host of progress.touched) if (!failed.has(host)) completed.add(host);
  return failed;
}
