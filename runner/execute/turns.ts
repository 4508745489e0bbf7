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
  let last: Order = [];
  for (;;) {
    batch.run.signal.throwIfAborted();
    const turn = nextTurn(hosts, last, batch);
    if (!turn) return;
    const [stop, arrivals] = turn;
    last = stop.order;
    for (const [host, cursor] of arrivals) batch.of(host).cursor = cursor;
    const failed = await take(stop, [...arrivals.keys()], batch);
    if (maxFailPercentage !== undefined && stopsAtTooManyFailures(maxFailPercentage, failed, batch)) return;
  }
}

/** The first stop after the last one that a host waits at. A host that was sent back to a `rescue` comes at the end. */
function nextTurn(hosts: readonly string[], last: Order, batch: Batch): [Stop, Map<string, Cursor>] | undefined {
  const waiting = new Map<Stop, Map<string, Cursor>>();
  for (const host of hosts) {
    const move = batch.run.lost.get(host) === 'unreachable' ? undefined : batch.nextMove(host);
    if (move?.stop) waiting.set(move.stop, (waiting.get(move.stop) ?? new Map()).set(host, move.cursor));
  }
  const turns = [...waiting];
  if (turns.length > 1) turns.sort(([one], [other]) => (isBefore(one.order, other.order) ? -1 : 1));
  return turns.find(([{ order }]) => isBefore(last, order)) ?? turns[0];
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
