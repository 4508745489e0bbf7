import { matchesGlob } from '../../modules/sdk/files/glob.ts';
import { str } from '../../modules/values/text.ts';
import type { Task } from '../playbook/model.ts';
import { isSelected } from '../playbook/tags.ts';
import type { Templar } from '../template/templar.ts';
import type { Batch } from './batch.ts';
import { renderNames } from './keywords.ts';
import { titleOf } from './names.ts';

/** Whether --tags, --skip-tags and --start-at-task let a task run. Handlers always do. */
export async function isWanted(task: Task, host: string, batch: Batch): Promise<boolean> {
  const { run } = batch;
  if (task.scope.inHandlers) return true;
  if (run.startAt !== undefined && task !== batch.play.gatherFacts) {
    const names = [str(task.source.get('name') ?? ''), titleOf(task)];
    const wanted = run.startAt;
    if (!names.some((name) => name === wanted || matchesGlob(name, wanted))) return false;
    run.startAt = undefined;
  }
  return isSelected(await tagsOf(task, () => run.variables.templarFor(batch.subject(task.scope, host))), run.settings);
}

export async function tagsOf({ scope: { tags } }: Task, templar: () => Promise<Templar>): Promise<readonly string[]> {
  return tags.every((tag) => typeof tag === 'string') ? tags : renderNames([...tags], await templar());
}
