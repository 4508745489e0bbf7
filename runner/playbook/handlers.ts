import type { PlayFrame, Task } from './model.ts';

/** Adds the handlers of one use of a role. They take the place of an earlier use's, so the latest variables hold. */
export function addHandlers({ handlers }: PlayFrame, added: readonly Task[]): void {
  const bySource = new Map(added.map((handler) => [handler.source, handler]));
  const kept = handlers.filter((earlier) => {
    const later = bySource.get(earlier.source);
    return !later || !(hasFixedName(later) || isSameUse(earlier, later));
  });
  handlers.splice(0, handlers.length, ...kept, ...added);
}

/** What a notification is kept under, so that it outlasts the replacement of its handler. */
export function handlerKey(handler: Task): object {
  return hasFixedName(handler) ? handler.source : handler;
}

function hasFixedName({ source }: Task): boolean {
  return typeof source.get('name') === 'string';
}

function isSameUse({ scope: earlier }: Task, { scope: later }: Task): boolean {
  return later.params.length === 0 && earlier.role?.identity === later.role?.identity;
}
