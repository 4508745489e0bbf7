import type { Task } from '../playbook/model.ts';
import type { Templar } from '../template/templar.ts';
import type { Frame } from './frame.ts';
import { renderBoolean } from './keywords.ts';

/** Applies `any_errors_fatal` to a task that failed on some host. Gives whether it fails all of them. */
export async function stopsEveryHost(task: Task, templar: Templar, { batch, rescuable }: Frame): Promise<boolean> {
  const asked = await renderBoolean(task.scope.keywords.get('any_errors_fatal'), templar);
  const isFatal = asked ?? batch.run.settings.anyErrorsFatal;
  if (isFatal && !rescuable) batch.aborted = true;
  return isFatal;
}
