import type { Session } from '../sdk/session.ts';
import type { JsonObject } from '../values/json.ts';

/** What an operator does for the tasks of one run. */
export interface OperatorHost {
  requeueAfter(milliseconds: number): void;
  /** Takes what `osdk_metric` would post. A refusal is an `InputError`. */
  recordMetric(order: JsonObject): void;
}

/** Where a run's operator is found. It is empty in any other run. */
export function hostSlot(session: Session): { host?: OperatorHost } {
  return session.shared(emptySlot);
}

function emptySlot(): { host?: OperatorHost } {
  return {};
}
