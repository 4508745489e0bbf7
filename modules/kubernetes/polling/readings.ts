import { AsyncLocalStorage } from 'node:async_hooks';
import type { Follower, SoughtKind } from '../client/change-set.ts';
import type { Api } from '../client/cluster.ts';
import type { Listing } from '../client/resource.ts';
import type { KubeObject } from '../model/object.ts';
import type { Subject } from '../objects/observe.ts';

/** What a try asked the server, and saw. Without `seen`, the request failed or there is no such kind. */
export type Reading =
  { readonly api: Api; readonly subject: Subject; seen?: Listing } | { readonly sought: SoughtKind };

interface Try {
  readonly readings: Reading[];
  /** Answers in the server's place, where it can. */
  readonly mirror?: { objectsOf(api: Api, subject: Subject): KubeObject[] | undefined };
}

/** Hosts run side by side, and a lookup does not know its task, so only the call stack tells whose a read is. */
const current = new AsyncLocalStorage<{ open: Try | undefined }>();
let running = 0;

export async function recordReadings<Answer>(open: Try, attempt: () => Promise<Answer>): Promise<Answer> {
  const store: { open: Try | undefined } = { open };
  running++;
  try {
    return await current.run(store, attempt);
  } finally {
    // A socket that the try opened keeps its store alive. And before Node 24, tracking slows every promise.
    store.open = undefined;
    if (--running === 0) current.disable();
  }
}

export const READINGS: Follower = {
  async findKind(sought, next) {
    const open = current.getStore()?.open;
    const type = await next();
    if (!type) open?.readings.push({ sought });
    return type;
  },

  get({ api, target, subresource }, next) {
    if (subresource) return next();
    const read = async (): Promise<Listing> => {
      const object = await next();
      return { items: object ? [object] : [], resourceVersion: undefined };
    };
    return through(api, target, read)?.then(({ items: [object] }) => object) ?? next();
  },

  list({ api, selection }, next) {
    return through(api, selection, next)?.then((listing) => ({ next: undefined, ...listing })) ?? next();
  },
};

/** Nothing for a read that is no part of a try. */
function through(api: Api, subject: Subject, read: () => Promise<Listing>): Promise<Listing> | undefined {
  const open = current.getStore()?.open;
  if (!open) return undefined;
  const items = open.mirror?.objectsOf(api, subject);
  if (items) return Promise.resolve({ items, resourceVersion: undefined });
  const reading: Reading = { api, subject };
  open.readings.push(reading);
  return read().then((seen) => {
    reading.seen = seen;
    return seen;
  });
}
