import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../modules/values/errors.ts';

const PATIENCE_SECONDS = 120;
const POLL_MILLISECONDS = 50;

/** Tries until `attempt` neither throws nor gives `false`. */
export async function until<Result>(
  what: string,
  signal: AbortSignal,
  attempt: () => Result | false | Promise<Result | false>,
  seconds = PATIENCE_SECONDS,
): Promise<Result> {
  const deadline = Date.now() + seconds * 1000;
  let cause = '';
  while (Date.now() < deadline) {
    signal.throwIfAborted();
    try {
      const result = await attempt();
      if (result !== false) return result;
    } catch (error) {
      cause = `: ${messageOf(error)}`;
    }
    await sleep(POLL_MILLISECONDS);
  }
  throw new Error(`gave up waiting for ${what} after ${seconds} s${cause}`);
}
