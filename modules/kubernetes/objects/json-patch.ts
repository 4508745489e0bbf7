import type { JsonObject } from '../../values/json.ts';
import type { Api } from '../client/cluster.ts';
import { hasStatus } from '../client/errors.ts';
import { covers, mergePatchBetween } from '../model/compare.ts';
import { patchLocally } from '../model/json-patch.ts';
import type { KubeObject, Target } from '../model/object.ts';
import type { Stored } from '../model/outcome.ts';
import { updateObject } from './update.ts';

/** Applies a JSON Patch exactly once. It may append to a list, so it is tied to the version that was read. */
export function applyJsonPatch(api: Api, target: Target, operations: readonly JsonObject[]): Promise<Stored> {
  return updateObject(api, target, {}, async ({ live, doubted }) => {
    if (doubted && (await hasLanded(operations, doubted, live))) return live;
    const pin = { op: 'replace', path: '/metadata/resourceVersion', value: live.metadata.resourceVersion };
    try {
      return await api.patch(live, { type: 'json', body: [...operations, pin] });
    } catch (error) {
      if (!hasStatus(error, 422)) throw error;
      // The second try of a `remove` finds nothing left to remove.
      const now = error.repeated ? await api.require(target) : undefined;
      if (now && (await hasLanded(operations, live, now))) return now;
      error.message += await failingOperation(operations, live);
      throw error;
    }
  });
}

async function hasLanded(operations: readonly JsonObject[], before: KubeObject, now: KubeObject): Promise<boolean> {
  const expected = await patchLocally(operations, before);
  return typeof expected !== 'number' && covers(now, mergePatchBetween(before, expected));
}

/** The server does not say which operation it could not carry out. */
async function failingOperation(operations: readonly JsonObject[], live: KubeObject): Promise<string> {
  const index = await patchLocally(operations, live);
  return typeof index === 'number'
    ? `. Operation ${index + 1} does not apply: ${operations[index]?.op} ${operations[index]?.path}`
    : '';
}
