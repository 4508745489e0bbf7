import type { Operation } from 'fast-json-patch';
import type { JsonObject } from '../../values/json.ts';
import type { KubeObject } from './object.ts';

/** The object after a JSON Patch, or the index of the operation that fails. */
export async function patchLocally(
  operations: readonly JsonObject[],
  object: KubeObject,
): Promise<KubeObject | number> {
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
