import { InputError } from '../../modules/values/errors.ts';
import { str } from '../../modules/values/text.ts';
import type { Value } from '../../modules/values/value.ts';
import type { Task } from '../playbook/model.ts';
import type { Templar } from '../template/templar.ts';

/** A `name` rendered, or as written if it cannot be, as when it uses the loop's item. */
export async function displayName(
  name: Value | undefined,
  templar: Templar,
  onError?: (error: InputError) => void,
): Promise<string> {
  try {
    return str((await templar.render(name ?? null)) ?? '').trim();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    onError?.(error);
    return str(name ?? '').trim();
  }
}

/** A task's title, given its own rendered name. */
export function titleOf(task: Task, name = str(task.source.get('name') ?? '')): string {
  const { role } = task.scope;
  if (name === '' && task.action.statement === 'include_role') {
    return `${task.written} : ${str(task.args.get('name') ?? task.args.get('role') ?? '')}`;
  }
  return role ? `${role.fullName} : ${name || task.written}` : name || task.written;
}
