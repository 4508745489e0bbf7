import { didYouMean } from '../../modules/sdk/suggest.ts';
import { InputError } from '../../modules/values/errors.ts';
import type { Place } from '../../modules/values/place.ts';
import { str } from '../../modules/values/text.ts';
import { handlerKey, handlerNames, handlerTopics } from '../playbook/handlers.ts';
import type { Task } from '../playbook/model.ts';
import type { Batch } from './batch.ts';
import { before, isInHandlers } from './cursor.ts';
import { displayName } from './names.ts';
import { type Order, Router } from './route.ts';

/** Keeps a notification for the next flush. One that comes from a handler takes effect at once. */
export async function notify(name: string, host: string, place: Place | undefined, batch: Batch): Promise<void> {
  const { cursor, notifications } = batch.of(host);
  const isFlushing = isInHandlers(cursor);
  if (notifications.has(name) && !isFlushing) return;
  const { handlers, known } = await answering(name, batch);
  if (handlers.length === 0) {
    const message = `The requested handler '${name}' was not found: none has that name or listens to it.${didYouMean(name, known)}`;
    if (batch.run.settings.errorOnMissingHandler) throw new InputError(message, place);
    batch.run.warn(message, place);
  } else if (isFlushing) for (const handler of handlers) batch.markDue(handler, host);
  else notifications.add(name);
}

/** Sends hosts through the handlers, in the order in which those were defined. */
export async function flushHandlers(hosts: readonly string[], order: Order, batch: Batch): Promise<void> {
  const all = batch.play.handlers.flat();
  const stops = new Router(batch, order).tasks(all, 'handler');
  const found = new Map<string, Task[]>();
  for (const host of hosts) {
    const progress = batch.of(host);
    for (const name of progress.notifications) {
      const handlers = found.get(name) ?? (await answering(name, batch)).handlers;
      found.set(name, handlers);
      for (const handler of handlers) batch.markDue(handler, host);
    }
    progress.notifications.clear();
    const index = all.findIndex((handler) => handlerKey(handler) === progress.brokeOffAt) + 1;
    progress.brokeOffAt = undefined;
    progress.cursor = { ...before(stops, progress.cursor), index };
  }
}

/** The handler called so and those that listen to it. Of several with one name, the first of the last file wins. */
async function answering(name: string, batch: Batch): Promise<{ handlers: Task[]; known: string[] }> {
  const known: string[] = [];
  const listeners = new Map<string | Task, Task>();
  let named: Task | undefined;
  for (const handler of batch.play.handlers.toReversed().flat()) {
    const own = await nameOf(handler, batch);
    const [names, topics] = [handlerNames(handler, own), handlerTopics(handler)];
    known.push(...names, ...topics);
    if (names.includes(name)) named ??= handler;
    if (topics.includes(name) && !listeners.has(own)) listeners.set(own || handler, handler);
  }
  return { handlers: [...(named ? [named] : []), ...listeners.values()], known };
}

/** A handler has one name for all hosts, so no host's variables go into it. */
async function nameOf({ source, scope }: Task, batch: Batch): Promise<string> {
  const written = source.get('name') ?? '';
  if (typeof written === 'string') return written;
  const templar = await batch.run.variables.templarFor(batch.subject(scope, undefined));
  return displayName(written, templar, ({ message }) => {
    if (!source.has('listen')) templar.surroundings.warn(`Handler '${str(written)}' is unusable: ${message}`);
  });
}
