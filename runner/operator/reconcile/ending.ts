import { describePlace } from '../../../modules/values/place.ts';
import type { RunEvent } from '../../execute/events.ts';
import type { RunOutcome } from '../../execute/options.ts';
import type { Ending, Failure } from './conditions.ts';

const UNKNOWN_FAILURE = 'unknown playbook failure';

/** The failures that nothing ignored or rescued. */
export class Failures {
  readonly found: Failure[] = [];
  private current: Failure['task'];

  handle(event: RunEvent): void {
    const task = 'task' in event && {
      name: event.task.name,
      path: event.task.place && describePlace(event.task.place),
    };
    if (task) this.current = task;
    if (event.type === 'error') {
      const message = event.place ? `${describePlace(event.place)}: ${event.message}` : event.message;
      this.found.push({ message, ...(this.current && { task: this.current }) });
    } else if (task && event.type === 'result' && !event.handled && ['failed', 'unreachable'].includes(event.status)) {
      const message = event.result.get('msg');
      this.found.push({ message: typeof message === 'string' ? message : UNKNOWN_FAILURE, task });
    }
  }
}

/** What the status is to say of a run. */
export function endingOf(
  { exitCode, stats }: RunOutcome,
  found: readonly Failure[],
  mask: (text: string) => string,
): Ending {
  const { ok = 0, changed = 0, skipped = 0, failed = 0 } = stats.get('localhost') ?? {};
  const completion = new Date().toISOString().replace('Z', '000+00:00');
  const failures = (found.length > 0 ? found : [{ message: UNKNOWN_FAILURE }]).map(({ message, task }: Failure) => ({
    message: mask(message),
    ...(task && { task: { ...task, name: mask(task.name) } }),
  }));
  return {
    failures: exitCode === 0 ? [] : failures,
    ansibleResult: { ok, changed, skipped, failures: failed, completion },
  };
}
