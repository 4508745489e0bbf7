import { setTimeout as sleep } from 'node:timers/promises';
import type { Session } from '../../sdk/session.ts';
import { changeSetOf } from '../client/change-set.ts';
import { backoff } from '../client/retry.ts';
import { Mirror } from './mirror.ts';
import { READINGS, type Reading, recordReadings } from './readings.ts';

const SHORTEST_GAP_MS = 20;
/** Early tries take at most a fifth of the time, however busy the kind and long the list. */
const REST_PER_WORK = 4;

/** Serves one task that polls: it notes what a try reads, and watches that until the next is due. */
export class Lookout {
  private readings: readonly Reading[] = [];
  /** The early tries that have had to ask the server. */
  private requests = 0;

  constructor(session: Session) {
    changeSetOf(session).follow(READINGS);
  }

  /** Runs a try that is due. */
  async record<Answer>(attempt: () => Promise<Answer>): Promise<Answer> {
    const readings: Reading[] = [];
    this.readings = readings;
    return recordReadings({ readings }, attempt);
  }

  /**
   * Calls `attempt` after each change to what the last try read, until it gives an answer or the time is up.
   * It reads from the watches, at no cost to the server, and only an answer that it then gives again counts.
   */
  async tryOnChange<Answer>(
    seconds: number,
    signal: AbortSignal,
    attempt: () => Promise<Answer | undefined>,
  ): Promise<Answer | undefined> {
    signal.throwIfAborted();
    const due = new AbortController();
    const end = (): void => due.abort();
    const timer = setTimeout(end, Math.min(seconds * 1000, 2 ** 31 - 1));
    signal.addEventListener('abort', end);
    const mirror = new Mirror(due.signal);
    try {
      if (seconds > 0) mirror.follow(this.readings);
      while (await mirror.changed()) {
        const [started, readings]: [number, Reading[]] = [performance.now(), []];
        const hopeful = (await recordReadings({ readings, mirror }, attempt)) !== undefined;
        const work = performance.now() - started;
        const answer = hopeful ? await attempt() : undefined;
        if (answer !== undefined) return answer;
        mirror.follow(readings);
        const rest = hopeful || readings.length > 0 ? backoff(this.requests++) : work * REST_PER_WORK;
        await sleep(Math.max(rest, SHORTEST_GAP_MS), undefined, { signal: due.signal }).catch(() => {});
      }
      signal.throwIfAborted();
      return undefined;
    } finally {
      end();
      clearTimeout(timer);
      signal.removeEventListener('abort', end);
    }
  }
}
