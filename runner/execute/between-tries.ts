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
  /** Lasts until the next try is due or, for a task that only reads, until a change meets the condition. */
  wait(): Promise<void>;
}

/** What happens between two tries. `accept` ends the task with the result as it stands. */
export type BetweenTries = (unmet: UnmetTry) => Promise<'try again' | 'accept'>;

export const waitOutDelay: BetweenTries = async ({ announce, wait }) => {
  announce();
  await wait();
  return 'try again';
};
