import type { Metadata } from '../../../modules/kubernetes/model/object.ts';
import type { Watch } from '../watches/watches.ts';
import { digestOf } from './digest.ts';
import { STATES } from './echoes.ts';
import type { Observer } from './informer.ts';
import { keyOf } from './keys.ts';
import type { Priority } from './queue.ts';

/** What is kept of a watched resource. */
export interface ResourceSummary {
  readonly key: string;
  readonly selected: boolean;
  readonly generation: string | undefined;
  readonly version: string;
  readonly annotations: string | undefined;
}

export interface Inbox {
  /** Queues a resource, unless `state` is the echo of its own run. */
  notice(key: string, state: string | undefined, priority?: Priority): void;
  /** A resource has gone. */
  lose(key: string): void;
}

/** Decides which events of the watched kind itself call for a run. */
export function resourceObserver(watch: Watch, inbox: Inbox): Observer<ResourceSummary> {
  return {
    summarize: ({ metadata }) => ({
      key: keyOf(metadata),
      selected: watch.selects(metadata.labels),
      generation: metadata.generation ? STATES.generation(metadata) : undefined,
      version: STATES.version(metadata),
      annotations: watch.watchAnnotationsChanges ? digestOf(metadata.annotations ?? {}) : undefined,
    }),
    compare(before, after, cause): void {
      if (before && !after) inbox.lose(before.key);
      if (!after?.selected || before?.version === after.version) return;
      const { key, generation, version, annotations } = after;
      const priority = cause === 'first list' ? 'routine' : 'change';
      if (generation && generation !== before?.generation) inbox.notice(key, generation, priority);
      else if (!generation || annotations !== before?.annotations) {
        inbox.notice(key, cause === 'later list' ? undefined : version, priority);
      }
    },
  };
}

/** Whether an edit that leaves the generation alone may queue this resource. */
export function followsVersions(watch: Watch, { generation }: Metadata): boolean {
  return !generation || watch.watchAnnotationsChanges;
}
