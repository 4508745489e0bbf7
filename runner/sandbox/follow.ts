import { setTimeout as sleep } from 'node:timers/promises';
import type { Api } from '../../modules/kubernetes/client/cluster.ts';
import { type WatchEvent, watch } from '../../modules/kubernetes/client/watch.ts';

const RETRY_MILLISECONDS = 200;
// Without a version, the server first waits for its cache to catch up. On etcd 3.4, that of a quiet kind never does.
const FROM_THE_CACHE = '0';

/** Reports every object of a kind, then each change, until `signal`. A watch that breaks starts again in the same way. */
export async function follow(api: Api, signal: AbortSignal, onEvent: (event: WatchEvent) => void): Promise<void> {
  while (!signal.aborted) {
    try {
      for await (const event of watch(api, {}, FROM_THE_CACHE, signal)) onEvent(event);
    } catch {
      await pauseBeforeRetry();
    }
  }
}

export function pauseBeforeRetry(): Promise<void> {
  return sleep(RETRY_MILLISECONDS, undefined, { ref: false });
}
