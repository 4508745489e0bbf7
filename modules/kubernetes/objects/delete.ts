import type { JsonObject } from '../../values/json.ts';
import type { Api } from '../client/cluster.ts';
import { hasStatus } from '../client/errors.ts';
import { covers } from '../model/compare.ts';
import { type KubeObject, objectAt } from '../model/object.ts';
import type { Outcome } from '../model/outcome.ts';
import { MAX_CONFLICTS, pauseAfterConflict } from './update.ts';

export interface Deletion extends Outcome {
  /** The server's answer: a Status, or the object while it lingers. */
  readonly answer?: KubeObject;
}

/** Deletes the object that was read, and never a newer one of the same name. */
export async function deleteExisting(api: Api, live: KubeObject, options: JsonObject = {}): Promise<Deletion> {
  const { uid, deletionTimestamp, deletionGracePeriodSeconds } = live.metadata;
  const gone = { before: live, after: undefined };
  const hastened = Number(options.gracePeriodSeconds) < Number(deletionGracePeriodSeconds);
  if (deletionTimestamp && !hastened) return { ...gone, changed: false, answer: live };
  const asked = objectAt(options, 'preconditions');
  const body = { ...options, preconditions: { uid, ...asked } };
  let repeated = false;
  for (let attempt = 0; ; attempt++) {
    try {
      const answer = await api.delete(live, body);
      return { ...gone, changed: true, answer };
    } catch (error) {
      if (!hasStatus(error, 404, 409)) throw error;
      repeated ||= error.repeated;
      const now = await api.get(live.metadata);
      if (!now || now.metadata.uid !== uid) return { ...gone, changed: repeated };
      if (repeated && now.metadata.deletionTimestamp) return { ...gone, changed: true, answer: now };
      if (!covers(now.metadata, asked) || attempt >= MAX_CONFLICTS) throw error;
    }
    await pauseAfterConflict(api, attempt);
  }
}
