import { describePlace } from '../../modules/values/place.ts';
import type { RunEvent, TaskInfo } from '../execute/events.ts';

/** Finds the tasks that took longest. A task's time is that of its slowest host. */
export class SlowestTasks {
  private readonly seconds = new Map<TaskInfo, number>();

  readonly handle = (event: RunEvent): void => {
    if (event.type === 'result')
      this.seconds.set(event.task, Math.max(event.seconds, this.seconds.get(event.task) ?? 0));
  };

  lines(count: number): string[] {
    return [...this.seconds]
      .sort(([, a], [, b]) => b - a)
      .slice(0, count)
      .map(
        ([{ name, place }, seconds]) =>
          `${seconds.toFixed(2).padStart(8)}s  ${name}${place ? `  (${describePlace(place)})` : ''}`,
      );
  }
}
