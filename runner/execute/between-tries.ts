import { setTimeout as sleep } from 'node:timers/promises';
import type { Session } from '../../modules/sdk/session.ts';
import type { Dict } from '../../modules/values/value.ts';
import type { Task } from '../playbook/model.ts';

/** A try that did not meet its `until`, with retries left. */
export interface UnmetTry {
  readonly task: Task;
  /** Rendered. */
  readonly args: Dict;
  readonly result: Dict;
  /** The task's `delay`. */
  readonly seconds: number;
  readonly left: number;
  readonly signal: AbortSignal;
  readonly session: Session;
  /** Tells the user that the task will be tried again. */
  announce(): void;
}

/** What happens between two tries. `accept` ends the task with the result as it stands. */
export type BetweenTries = (unmet: UnmetTry) => Promise<'try again' | 'accept'>;

export const waitOutDelay: BetweenTries = async ({ seconds, signal, announce }) => {
  announce();
  await sleep(seconds * 1000, undefined, { signal });
  return 'try again';
};
