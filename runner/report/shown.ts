import type { Session } from '../../modules/sdk/session.ts';
import { str } from '../../modules/values/text.ts';
import { type Dict, dictOf, type Value } from '../../modules/values/value.ts';
import type { Problem, ResultEvent, RunEvent, TaskInfo } from '../execute/events.ts';
import { secretsOf } from '../vault/secrets.ts';
import { maskSecrets } from './secrets.ts';

const NEVER_SHOWN = ['failed', 'skipped', 'invocation', 'warnings', 'deprecations', 'exception', 'diff'];

/** An event with its names and messages masked. Its result, label and diff are large, so they wait until printed. */
export function shownEvent(event: RunEvent, session: Session): RunEvent {
  const mask = (text: string): string => maskSecrets(session, text);
  // A role's name and its task's are each the author's own text, which is never masked.
  const maskTask = (task: TaskInfo): TaskInfo => ({ ...task, name: task.name.split(' : ').map(mask).join(' : ') });
  const maskProblem = ({ message, place }: Problem): Problem => ({ message: mask(message), place });
  if ('message' in event) return { ...event, message: mask(event.message) };
  if ('text' in event) return { ...event, text: mask(event.text) };
  if ('name' in event) return { ...event, name: mask(event.name) };
  if ('custom' in event) return { ...event, custom: maskSecrets(session, event.custom) };
  if ('problem' in event && event.problem)
    return { ...event, task: maskTask(event.task), problem: maskProblem(event.problem) };
  return 'task' in event && !secretsOf(session).isEmpty ? { ...event, task: maskTask(event.task) } : event;
}

/** A result as reports show it. Only `debug` shows a secret, and only in what it was asked to show. */
export function shownResult({ result, task, status }: ResultEvent, session: Session): Dict {
  const shown = without(result, NEVER_SHOWN);
  if (task.module !== 'debug' || status === 'skipped' || result.has('censored')) return maskSecrets(session, shown);
  if (result.has('msg')) {
    const message = dictOf({ msg: result.get('msg') ?? null });
    // Then the message may be an error's, not the author's.
    return status === 'failed' ? maskSecrets(session, message) : message;
  }
  const asked = without(shown, ['changed', 'ansible_loop_var']);
  const name = result.get('ansible_loop_var') ?? null;
  const item = asked.get(name);
  // Alone, the loop's item is what was asked for.
  return item === undefined || asked.size === 1 ? asked : asked.set(name, maskSecrets(session, item));
}

export function shownLabel(label: Value, session: Session): string {
  return str(maskSecrets(session, label));
}

export function shownDiff({ result }: ResultEvent, session: Session): Value | undefined {
  const diff = result.get('diff');
  return diff === undefined ? undefined : maskSecrets(session, diff);
}

function without(result: Dict, keys: readonly Value[]): Dict {
  return new Map([...result].filter(([key]) => !keys.includes(key)));
}
