import { describePlace } from '../../modules/values/place.ts';
import type { RunEvent, TaskInfo } from '../execute/events.ts';

/** Finds the tasks that took longest. A task's time is that of its slowest host. */
export class SlowestTasks {
  private readonly seconds = new Map<number, { task: TaskInfo; seconds: number }>();

  readonly handle = (event: RunEvent): void => {
    if (event.type !== 'result') return;
    const { task, seconds } = event;
    if (seconds >= (this.seconds.get(task.id)?.seconds ?? 0)) this.seconds.set(task.id, { task, seconds });
  };

  lines(count: number): string[] {
    return [...this.seconds.values()]
      .sort((a, b) => b.seconds - a.seconds)
      .slice(0, count)
      .map(
        ({ task: { name, place }, seconds }) =>
          `${seconds.toFixed(2).padStart(8)}s  ${name}${place ? `  (${describePlace(place)})` : ''}`,
      );
  }
}
