import { matchesGlob } from '../../modules/sdk/files/glob.ts';
import { str } from '../../modules/values/text.ts';
import type { Task } from '../playbook/model.ts';
import { isSelected } from '../playbook/tags.ts';
import type { Templar } from '../template/templar.ts';
import type { Batch } from './batch.ts';
import { renderNames } from './keywords.ts';
import { titleOf } from './names.ts';

/** Whether --tags and --skip-tags let a task run. */
export async function isWanted(task: Task, { run, play }: Batch): Promise<boolean> {
  return isSelected(await tagsOf(task, () => run.staticTemplar(play, task.scope)), run.settings);
}

/** Whether the task that --start-at-task names has come. */
export function hasStarted(task: Task, { run, play }: Batch): boolean {
  const wanted = run.startAt;
  if (wanted === undefined || task === play.gatherFacts) return true;
  const names = [str(task.source.get('name') ?? ''), titleOf(task)];
  if (names.some((name) => name === wanted || matchesGlob(name, wanted))) run.startAt = undefined;
  return run.startAt === undefined;
}

export async function tagsOf({ scope: { tags } }: Task, templar: () => Promise<Templar>): Promise<readonly string[]> {
  return tags.every((tag) => typeof tag === 'string') ? tags : renderNames([...tags], await templar());
}
