import { str } from '../../modules/values/text.ts';
import { asList } from './keywords.ts';
import type { PlayFrame, Step, Task } from './model.ts';

/** The handlers of one file: a list for each block, and for the tasks between blocks. No `rescue` or `always` runs. */
export function handlerLists(steps: readonly Step[]): Task[][] {
  const lists: Task[][] = [[]];
  for (const step of steps) {
    if (step.kind === 'task') lists.at(-1)?.push(step);
    else if (step.kind === 'block' && step.isImported) lists.at(-1)?.push(...handlerLists(step.block).flat());
    else if (step.kind === 'block') lists.push(handlerLists(step.block).flat(), []);
  }
  return lists.filter((list) => list.length > 0);
}

/** Adds the handlers of an included role. Those of an earlier use that can no longer be notified are dropped. */
export function addHandlers({ handlers }: PlayFrame, added: readonly Task[][]): void {
  if (added.length === 0) return;
  const keys = new Set(added.flat().map(handlerKey));
  const kept = handlers.map((list) => list.filter((earlier) => !keys.has(handlerKey(earlier))));
  handlers.splice(0, handlers.length, ...kept.filter((list) => list.length > 0), ...added);
}

/** What stands for a handler, and for the same one in a later use of its role, which takes its place. */
export function handlerKey(handler: Task): object {
  return typeof handler.source.get('name') === 'string' ? handler.source : handler;
}

/** The names that a handler answers to, given its own. */
export function handlerNames({ scope: { role } }: Task, own: string): string[] {
  return own === '' ? [] : [own, ...(role ? [`${role.name} : ${own}`, `${role.fullName} : ${own}`] : [])];
}

export function handlerTopics(handler: Task): string[] {
  return asList(handler.source.get('listen')).flatMap((topic) => handlerNames(handler, str(topic)));
}
