import type { Operation } from 'fast-json-patch';
import type { JsonObject } from '../../values/json.ts';
import type { Api } from '../client/cluster.ts';
import { hasStatus } from '../client/errors.ts';
import type { KubeObject, Target } from '../client/object.ts';
import { covers, mergePatchBetween } from './compare.ts';
import type { Stored } from './outcome.ts';
import { updateObject } from './update.ts';

/** Applies a JSON Patch exactly once. It may append to a list, so it is tied to the version that was read. */
export function applyJsonPatch(api: Api, target: Target, operations: readonly JsonObject[]): Promise<Stored> {
  return updateObject(api, target, {}, async ({ live, doubted }) => {
    if (doubted && (await hasLanded(operations, doubted, live))) return live;
    const pin = { op: 'replace', path: '/metadata/resourceVersion', value: live.metadata.resourceVersion };
    try {
      return await api.patch(target, { type: 'json', body: [...operations, pin] });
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
  const expected = await tryLocally(operations, before);
  return typeof expected !== 'number' && covers(now, mergePatchBetween(before, expected));
}

/** The server does not say which operation it could not carry out. */
async function failingOperation(operations: readonly JsonObject[], live: KubeObject): Promise<string> {
  const index = await tryLocally(operations, live);
  return typeof index === 'number'
    ? `. Operation ${index + 1} does not apply: ${operations[index]?.op} ${operations[index]?.path}`
    : '';
}

/** The patched object, or the index of the operation that fails. */
async function tryLocally(operations: readonly JsonObject[], object: KubeObject): Promise<KubeObject | number> {
  const { applyOperation } = await import('fast-json-patch');
  let patched = structuredClone(object);
  for (const [index, operation] of operations.entries()) {
    try {
      // The library checks the operation's shape itself.
      patched = applyOperation(patched, structuredClone(operation) as unknown as Operation, true).newDocument;
    } catch {
      return index;
    }
  }
  return patched;
}
