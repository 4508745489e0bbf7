import { didYouMean } from '../../modules/sdk/suggest.ts';
import { InputError } from '../../modules/values/errors.ts';
import type { Place } from '../../modules/values/place.ts';
import { str } from '../../modules/values/text.ts';
import { handlerKey } from '../playbook/handlers.ts';
import { asList } from '../playbook/keywords.ts';
import type { Task } from '../playbook/model.ts';
import type { Batch } from './batch.ts';
import { displayName } from './names.ts';

/** Marks the handlers that answer to a name: the one called so, and all that listen to it. */
export async function notify(name: string, host: string, place: Place | undefined, batch: Batch): Promise<void> {
  const { play, run } = batch;
  const known: string[] = [];
  const chosen = new Map<string | Task, Task>();
  let named = false;
  for (const handler of byPrecedence(play.handlers)) {
    const written = handler.source.get('name') ?? '';
    const own =
      typeof written === 'string'
        ? written
        : await displayName(written, await run.variables.templarFor(batch.subject(handler.scope, host)));
    const names = handlerNames(handler, own);
    const topics = asList(handler.source.get('listen')).map(str);
    known.push(...names, ...topics);
    const isNamed: boolean = !named && names.includes(name);
    // An earlier use of the role may have been notified under this name, and is now superseded.
    if (named && names.includes(name) && handlerKey(handler) === handler) batch.notified.get(handler)?.delete(host);
    named ||= isNamed;
    if (isNamed) chosen.set(handler, handler);
    if (topics.includes(name) && !chosen.has(names.at(-1) ?? handler)) chosen.set(names.at(-1) ?? handler, handler);
  }
  for (const key of Array.from(chosen.values(), handlerKey))
    batch.notified.set(key, (batch.notified.get(key) ?? new Set<string>()).add(host));
  if (chosen.size > 0) return;
  const message = `The requested handler '${name}' was not found in either the main handlers list nor in the listening handlers list.${didYouMean(name, known)}`;
  if (run.settings.errorOnMissingHandler) throw new InputError(message, place);
  run.warn(message, place);
}

/** The names that a handler answers to, given its own. */
export function handlerNames({ scope: { role } }: Task, own: string): string[] {
  return own === '' ? [] : [own, ...(role ? [`${role.name} : ${own}`, `${role.fullName} : ${own}`] : [])];
}

/** Among handlers of one name, the file loaded last wins, and within a file the first. */
function byPrecedence(handlers: readonly Task[]): Task[] {
  const files = handlers.map(({ scope }) => scope.files);
  const rank = new Map(files.map((file, index) => [file, index]));
  const rankOf = ({ scope }: Task): number => rank.get(scope.files) ?? 0;
  return handlers.toSorted((a, b) => rankOf(b) - rankOf(a));
}
