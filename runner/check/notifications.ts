import { didYouMean } from '../../modules/sdk/suggest.ts';
import { str } from '../../modules/values/text.ts';
import { handlerNames, handlerTopics } from '../playbook/handlers.ts';
import { asList } from '../playbook/keywords.ts';
import type { Task } from '../playbook/model.ts';
import { isDynamic } from './arguments.ts';
import type { Findings, Severity } from './findings.ts';

export interface Notifier {
  readonly task: Task;
  readonly severity: Severity;
}

/** `certain` means that no other handler can appear, and that a missing one is an error. */
export function checkNotifications(
  notifiers: readonly Notifier[],
  handlers: readonly Task[],
  certain: boolean,
  findings: Findings,
): void {
  const known = new Set(
    handlers.flatMap((handler) => [
      ...handlerNames(handler, str(handler.source.get('name') ?? '')),
      ...handlerTopics(handler),
    ]),
  );
  if (handlers.some(({ source }) => isDynamic(source.get('name') ?? null))) return;
  for (const { task, severity } of notifiers) {
    const { value = null, place } = task.scope.keywords.get('notify') ?? {};
    // A task that never changes anything notifies nobody.
    const silent =
      task.source.get('changed_when') === false ||
      (task.action.family === 'action' && !task.source.has('changed_when'));
    for (const name of asList(value)
      .filter((entry) => !isDynamic(entry) && !known.has(str(entry)))
      .map(str)) {
      findings.add(
        certain && !silent ? severity : 'warning',
        `No handler is named '${name}' or listens to it.${didYouMean(name, known)}`,
        place,
      );
    }
  }
}
