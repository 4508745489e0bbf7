import type { Batch } from './batch.ts';
import type { Cursor } from './cursor.ts';
import { stopsAtTooManyFailures } from './failures.ts';
import { flushHandlers } from './handlers.ts';
import { runMeta } from './meta.ts';
import { isBefore, type Order, type Stop } from './route.ts';
import { hasStarted } from './selection.ts';
import { runTask } from './task.ts';

/** Takes hosts through the play, one stop at a time. Each turn is taken by all the hosts that have come to it. */
export async function runTurns(hosts: readonly string[], batch: Batch, maxFailPercentage?: number): Promise<void> {
  const waiting = new Map<Stop, Map<string, Cursor>>();
  let [last, moved]: [Order, readonly string[]] = [[], hosts];
  for (;;) {
    batch.run.signal.throwIfAborted();
    for (const host of moved) {
      const move = batch.run.lost.get(host) === 'unreachable' ? undefined : batch.nextMove(host);
      if (move?.stop) waiting.set(move.stop, (waiting.get(move.stop) ?? new Map()).set(host, move.cursor));
    }
    const stop = nextStop(waiting.keys(), last);
    const arrivals = stop && waiting.get(stop);
    if (!arrivals) return;
    waiting.delete(stop);
    if (stop.kind === 'flush') joinFlushes(arrivals, waiting);
    for (const [host, cursor] of arrivals) batch.of(host).cursor = cursor;
    [last, moved] = [stop.order, arrivals.size > 1 ? hosts.filter((host) => arrivals.has(host)) : [...arrivals.keys()]];
    const { removals } = batch;
    const failed = await take(stop, moved, batch);
    if (maxFailPercentage !== undefined && stopsAtTooManyFailures(maxFailPercentage, failed, batch)) return;
    if (batch.removals === removals && !mayMoveOthers(stop)) continue;
    waiting.clear();
    moved = hosts;
  }
}

/** The flushes that end a play's sections are one task, so hosts that wait at any of them take it together. */
function joinFlushes(arrivals: Map<string, Cursor>, waiting: Map<Stop, Map<string, Cursor>>): void {
  for (const [stop, others] of waiting) {
    if (stop.kind !== 'flush') continue;
    for (const [host, cursor] of others) arrivals.set(host, cursor);
    waiting.delete(stop);
  }
}

/** The first stop after the last one. A host that was sent back to a `rescue` comes at the end. */
function nextStop(stops: Iterable<Stop>, last: Order): Stop | undefined {
  let ahead: Stop | undefined;
  let behind: Stop | undefined;
  for (const stop of stops) {
    if (isBefore(last, stop.order)) ahead = ahead && isBefore(ahead.order, stop.order) ? ahead : stop;
    else behind = behind && isBefore(behind.order, stop.order) ? behind : stop;
  }
  return ahead ?? behind;
}

/** Short of a failure, only `meta` and handlers change the way of hosts that take no part in the turn. */
function mayMoveOthers(stop: Stop): boolean {
  if (stop.kind !== 'task') return stop.kind !== 'role end';
  return stop.task.scope.inHandlers || stop.task.action.statement === 'meta';
}

/** Gives the hosts on which the stop's own task failed. */
async function take(stop: Stop, hosts: readonly string[], batch: Batch): Promise<readonly string[]> {
  if (stop.kind === 'flush') await flushHandlers(hosts, stop.order, batch);
  else if (stop.kind === 'role end') for (const host of hosts) batch.of(host).leave(stop.role);
  else if (hasStarted(stop.task, batch)) {
    if (stop.task.action.statement !== 'meta') return runTask(stop.task, hosts, stop.order, batch);
    await runMeta(stop.task, hosts, stop.order, batch);
  }
  return [];
}
