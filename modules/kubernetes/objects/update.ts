import { setTimeout as sleep } from 'node:timers/promises';
import type { JsonObject } from '../../values/json.ts';
import type { Api } from '../client/cluster.ts';
import { hasStatus } from '../client/errors.ts';
import type { CallOptions } from '../client/resource.ts';
import { backoff } from '../client/retry.ts';
import { mergePatchBetween, same } from '../model/compare.ts';
import { type KubeObject, objectAt, objectsAt, type Target } from '../model/object.ts';
import { differs, type Stored } from '../model/outcome.ts';
import { isStillCurrent } from '../pace/versions.ts';

/** One try at changing an object. */
export interface Round {
  readonly live: KubeObject;
  /** Counts from 0. */
  readonly attempt: number;
  /** The object as it was before an earlier write whose answer was lost. */
  readonly doubted: KubeObject | undefined;
}

export interface UpdateOptions extends CallOptions {
  /** The object, if it has just been read. */
  readonly live?: KubeObject | undefined;
  /** The resourceVersion that the user named. A conflict is then the answer, unless only a controller has written. */
  readonly pinned?: string | undefined;
}

export const MAX_CONFLICTS = 12;

/**
 * Lets `edit` alter a copy of the object, and patches only the fields that it altered. If someone else writes
 * in between, it starts again from their version, so no edit is lost. Fails if the object does not exist.
 */
export function editObject(
  api: Api,
  target: Target,
  edit: (draft: KubeObject) => unknown,
  options: UpdateOptions = {},
): Promise<Stored> {
  return updateObject(api, target, options, async ({ live }) => {
    const draft = structuredClone(live);
    await edit(draft);
    return patchTo(api, live, draft, options);
  });
}

/** Reads, lets `write` send what it must and give the new object, and goes round again after a conflict. */
export async function updateObject(
  api: Api,
  target: Target,
  options: UpdateOptions,
  write: (round: Round) => Promise<KubeObject>,
): Promise<Stored> {
  const { subresource } = options;
  const read = (): Promise<KubeObject> => api.require(target, subresource === 'status' ? {} : { subresource });
  let live = options.live ?? (await read());
  let doubted: KubeObject | undefined;
  for (let attempt = 0; ; attempt++) {
    try {
      const after = await write({ live, attempt, doubted });
      const before = doubted ?? live;
      return { changed: before !== after && differs(before, after, api.type, subresource), before, after };
    } catch (error) {
      if (!hasStatus(error, 409) || attempt >= MAX_CONFLICTS) throw error;
      // A conflict between field managers does not pass.
      if (objectsAt(error.body, 'details.causes').some(({ reason }) => reason === 'FieldManagerConflict')) throw error;
      if (error.repeated) doubted ??= live;
      await pauseAfterConflict(api, attempt);
      live = await read();
      if (options.pinned && !error.repeated && !isStillCurrent(api, live, options.pinned)) throw error;
    }
  }
}

/** Sends the merge patch from `live` to `wanted`, on condition that the object is still `live`. */
export async function patchTo(
  api: Api,
  live: KubeObject,
  wanted: JsonObject,
  options: CallOptions = {},
): Promise<KubeObject> {
  if (same(live, wanted)) return live;
  const body = atVersion(mergePatchBetween(live, wanted), live.metadata.resourceVersion);
  return api.patch(live, { type: 'merge', body }, options);
}

/** A body that the server takes only for that version of the object. Its own resourceVersion comes first. */
export function atVersion<Body extends JsonObject>(body: Body, resourceVersion: string | undefined): Body {
  const metadata = objectAt(body, 'metadata');
  return { ...body, metadata: { ...metadata, resourceVersion: metadata.resourceVersion || resourceVersion } };
}

export async function pauseAfterConflict({ cluster }: Api, attempt: number): Promise<void> {
  if (attempt > 0) await sleep(backoff(attempt) / 10, undefined, { signal: cluster.context.signal });
}
