import type { Batch } from './batch.ts';
import { isRescuable } from './cursor.ts';

/** A task has failed on `host`. Under `run_once` it fails all of `sharers` too, wherever they are. */
export function failHost(host: string, sharers: readonly string[], batch: Batch): void {
  const isRescued = isRescuable(batch.of(host).cursor);
  for (const sharer of sharers) {
    batch.of(sharer).fail();
    if (sharer !== host || !isRescued) batch.remove(sharer);
  }
  if (batch.isDoomed(host)) batch.failed.add(host);
}

/** Fails every host but those that have just failed by themselves. A `rescue` saves them for this play only. */
export function failOthers(failed: readonly string[], batch: Batch): void {
  const spared = new Set(failed);
  for (const host of batch.reachable()) {
    if (spared.has(host)) continue;
    batch.of(host).fail();
    batch.remove(host);
    batch.failed.add(host);
  }
}

/** Applies `max_fail_percentage` after a turn. Gives whether no host is left. */
export function stopsAtTooManyFailures(percentage: number, failed: readonly string[], batch: Batch): boolean {
  if (batch.failed.size / batch.hosts.length > percentage / 100) {
    batch.struck = 'too many failures';
    failOthers(failed, batch);
  }
  return batch.struck === 'too many failures' && batch.failed.size >= batch.reachable().length;
}
