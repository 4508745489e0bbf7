import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../values/errors.ts';
import type { Api } from '../client/cluster.ts';
import { hasStatus } from '../client/errors.ts';
import type { Listing, Selection } from '../client/resource.ts';
import { backoff, isOutage } from '../client/retry.ts';
import { watch } from '../client/watch.ts';
import type { KubeObject } from '../model/object.ts';

export interface Timing {
  /** In seconds. */
  readonly timeout: number;
  /** Seconds between fresh reads, which catch what a broken or forbidden watch misses. */
  readonly sleep?: number | undefined;
}

/** One object if it has a name, else all that match. */
export interface Subject extends Selection {
  readonly name?: string | undefined;
}

/**
 * Gives the matching objects now and after each change, and a last time when the time is up.
 * It outlasts an outage, and throws only if that is still on at the end.
 */
export async function* observe(api: Api, subject: Subject, timing: Timing): AsyncGenerator<KubeObject[]> {
  const { signal, progress } = api.cluster.context;
  const deadline = Date.now() + timing.timeout * 1000;
  const interval = Math.max(timing.sleep ?? 5, 1) * 1000;
  let [breaks, down, listable] = [0, false, true];
  for (let first = true; ; first = false) {
    let listing: Listing | undefined;
    try {
      // After the first read this loop does the retrying, so that none outlasts the deadline.
      listing = await snapshot(api, subject, { retry: first, listable });
      if (down) breaks = 0;
      else listable = listing.resourceVersion !== undefined;
      down = false;
    } catch (error) {
      // A server that is starting refuses everyone until it has read its roles and kinds.
      const passing = isOutage(error) || (down && hasStatus(error, 401, 403, 404));
      if (!passing || signal.aborted || Date.now() >= deadline) throw error;
      progress?.(`${messageOf(error)}; still waiting`);
      down = true;
    }
    if (listing) yield listing.items;
    if (listing && Date.now() >= deadline) return;
    const until = Math.min(deadline, Date.now() + interval);
    if (listing) yield* changesUntil(until, api, subject, listing);
    await sleep(Math.max(Math.min(backoff(breaks++), until - Date.now()), 0), undefined, { signal });
  }
}

/** The objects now, with the version from which to watch them. There is none where they can only be polled. */
export async function snapshot(api: Api, subject: Subject, { retry = true, listable = true } = {}): Promise<Listing> {
  if (!subject.name) return api.listing(subject, { retry });
  // The list of a kind that is computed on request, such as Project or ImageStreamTag, may lack what a read finds.
  if (listable && isWatchable(api)) {
    try {
      const { items, resourceVersion } = await api.listing(selectionOf(subject), { retry });
      if (resourceVersion) return { items: items.filter((item) => isAmong(subject, item)), resourceVersion };
    } catch (error) {
      if (!hasStatus(error, 400, 403, 404, 405)) throw error;
    }
  }
  const object = await api.get(subject, { retry });
  return { items: object ? [object] : [], resourceVersion: undefined };
}

/** The objects after each change since a snapshot, until `signal`, or the watch ends, breaks or is refused. */
export async function* changesSince(
  { items, resourceVersion }: Listing,
  api: Api,
  subject: Subject,
  signal: AbortSignal,
): AsyncGenerator<ReadonlyMap<string, KubeObject>> {
  if (!resourceVersion || !isWatchable(api)) return;
  const current = new Map(items.map((item) => [keyOf(item), item]));
  try {
    for await (const { type, object } of watch(api, selectionOf(subject), resourceVersion, signal)) {
      if (!isAmong(subject, object)) continue;
      if (type === 'DELETED') current.delete(keyOf(object));
      else current.set(keyOf(object), object);
      yield current;
    }
  } catch {
    // However the watch ended, the next read either makes up for it or reports the fault.
  }
}

async function* changesUntil(time: number, api: Api, subject: Subject, listing: Listing): AsyncGenerator<KubeObject[]> {
  const { signal } = api.cluster.context;
  const round = new AbortController();
  const end = (): void => round.abort();
  const timer = setTimeout(end, time - Date.now());
  signal.addEventListener('abort', end);
  try {
    for await (const current of changesSince(listing, api, subject, round.signal)) yield [...current.values()];
  } finally {
    clearTimeout(timer);
    signal.removeEventListener('abort', end);
  }
}

function isWatchable({ type: { verbs } }: Api): boolean {
  return verbs.includes('list') && verbs.includes('watch');
}

/** A server may ignore the field selector. */
function isAmong({ name }: Subject, { metadata }: KubeObject): boolean {
  return !name || metadata.name === name;
}

function selectionOf(subject: Subject): Selection {
  if (!subject.name) return subject;
  const byName = `metadata.name=${subject.name.replace(/[\\,=]/g, '\\$&')}`;
  const fieldSelector = [byName, subject.fieldSelector].filter(Boolean).join(',');
  return { ...subject, fieldSelector };
}

function keyOf({ metadata }: KubeObject): string {
  return `${metadata.namespace}/${metadata.name}`;
}
