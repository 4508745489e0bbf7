import { setTimeout as sleep } from 'node:timers/promises';
import type { Api } from '../client/cluster.ts';
import { hasStatus } from '../client/errors.ts';
import type { Listing, Selection } from '../client/resource.ts';
import { backoff } from '../client/retry.ts';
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

/** Gives the matching objects now and after each change, and a last time when the time is up. */
export async function* observe(api: Api, subject: Subject, timing: Timing): AsyncGenerator<KubeObject[]> {
  const { signal } = api.cluster.context;
  const deadline = Date.now() + timing.timeout * 1000;
  const selection = selectionOf(subject);
  for (let breaks = 0; ; ) {
    const { items, resourceVersion } = await read(api, subject, selection);
    yield items;
    if (Date.now() >= deadline) return;
    const until = Math.min(deadline, Date.now() + Math.max(timing.sleep ?? 5, 1) * 1000);
    const current = new Map(items.map((item) => [keyOf(item), item]));
    const round = new AbortController();
    const end = (): void => round.abort();
    const timer = setTimeout(end, until - Date.now());
    signal.addEventListener('abort', end);
    try {
      for await (const { type, object } of resourceVersion
        ? watch(api, selection, resourceVersion, round.signal)
        : []) {
        if (type === 'DELETED') current.delete(keyOf(object));
        else current.set(keyOf(object), object);
        yield [...current.values()];
      }
    } catch {
      // However the watch ended, the next read either makes up for it or reports the fault.
    } finally {
      clearTimeout(timer);
      signal.removeEventListener('abort', end);
    }
    if (!round.signal.aborted)
      await sleep(Math.max(Math.min(backoff(breaks++), until - Date.now()), 0), undefined, { signal });
  }
}

function selectionOf(subject: Subject): Selection {
  if (!subject.name) return subject;
  const byName = `metadata.name=${subject.name.replace(/[\\,=]/g, '\\$&')}`;
  const fieldSelector = [byName, subject.fieldSelector].filter(Boolean).join(',');
  return { ...subject, fieldSelector };
}

/** A list says where a watch is to start. Someone who may only get the object polls it. */
async function read(api: Api, subject: Subject, selection: Selection): Promise<Listing> {
  try {
    return await api.listing(selection);
  } catch (error) {
    if (!subject.name || !hasStatus(error, 400, 403, 404, 405)) throw error;
    const object = await api.get(subject);
    return { items: object ? [object] : [], resourceVersion: undefined };
  }
}

function keyOf({ metadata }: KubeObject): string {
  return `${metadata.namespace}/${metadata.name}`;
}
