import { rfc3339 } from '../../../modules/values/clock.ts';
import type { JsonObject } from '../../../modules/values/json.ts';

/** How a run, or the attempt at one, ended. */
export interface Ending {
  /** None means success. */
  readonly failures: readonly Failure[];
  readonly ansibleResult?: JsonObject | undefined;
}

export interface Failure {
  readonly message: string;
  readonly task?: { readonly name: string; readonly path: string | undefined };
}

type Condition = JsonObject & { readonly type: string; readonly status: 'True' | 'False' };

/** The limit in Kubernetes's own schema of a condition. */
const MAX_MESSAGE_LENGTH = 32_768;
const MAX_TASKS = 10;

export function whenStarted(stored: readonly JsonObject[]): JsonObject[] {
  const running: Condition = { type: 'Running', status: 'True', reason: 'Running', message: 'Running reconciliation' };
  return withConditions(stored, [...withdrawn(stored, 'Successful'), running]);
}

export function whenEnded(stored: readonly JsonObject[], { failures, ansibleResult }: Ending): JsonObject[] {
  const denied = (type: string): Condition => ({ type, status: 'False', reason: '', message: '' });
  if (failures.length === 0) {
    return withConditions(stored, [
      { type: 'Running', status: 'True', reason: 'Successful', message: 'Awaiting next reconciliation', ansibleResult },
      { type: 'Successful', status: 'True', reason: 'Successful', message: 'Last reconciliation succeeded' },
      denied('Failure'),
    ]);
  }
  const message = Array.from(failures, (failure) => failure.message)
    .join('\n')
    .slice(0, MAX_MESSAGE_LENGTH);
  const tasks = failures.flatMap(({ task }) => (task ? { ...task } : [])).slice(0, MAX_TASKS);
  const failure: Condition = {
    type: 'Failure',
    status: 'True',
    reason: 'Failed',
    message,
    ansibleResult,
    failedTasks: tasks.length > 0 ? tasks : undefined,
  };
  const changes = ansibleResult ? [failure, denied('Successful')] : [...withdrawn(stored, 'Successful'), failure];
  return withConditions(stored, [...withdrawn(stored, 'Running'), ...changes]);
}

/** The condition as false, with its texts, if it is there. */
function withdrawn(stored: readonly JsonObject[], type: string): Condition[] {
  return stored
    .filter((condition) => condition.type === type)
    .map((condition) => ({ ...condition, type, status: 'False' }));
}

/** A condition that changes goes last, and its time moves only with its status. */
function withConditions(stored: readonly JsonObject[], changes: readonly Condition[]): JsonObject[] {
  const now = rfc3339();
  let conditions: JsonObject[] = stored.map((condition) => ({
    reason: '',
    message: '',
    lastTransitionTime: now,
    ...condition,
  }));
  for (const change of changes) {
    const current = conditions.find(({ type }) => type === change.type);
    const steady = current?.status === change.status;
    if (steady && current.reason === change.reason && change.type !== 'Failure') continue;
    const lastTransitionTime = steady ? current.lastTransitionTime : now;
    conditions = [...conditions.filter(({ type }) => type !== change.type), { ...change, lastTransitionTime }];
  }
  return conditions;
}
