import type { KubeObject } from '../model/object.ts';

/**
 * Handles objects in their order, with up to `limit` consecutive ones of one kind and namespace at a time.
 * Once a handler gives false, those under way finish and no other starts. Gives the steps that never started.
 */
export async function inBatches<Step extends { readonly object: KubeObject }>(
  steps: readonly Step[],
  limit: number,
  handlerFor: (batch: readonly KubeObject[]) => (step: Step) => Promise<boolean>,
): Promise<Step[]> {
  const unstarted: Step[] = [];
  let stopped = false;
  for (const batch of batchesOf(steps)) {
    const handle = handlerFor(batch.map(({ object }) => object));
    const queue = batch.values();
    const work = async (): Promise<void> => {
      for (const step of queue) {
        if (stopped) unstarted.push(step);
        else if (!(await handle(step))) stopped = true;
      }
    };
    await Promise.all(Array.from({ length: Math.min(limit, batch.length) }, work));
  }
  return unstarted;
}

/** A second definition of an object starts a new batch, so that it comes after the first. */
function batchesOf<Step extends { readonly object: KubeObject }>(steps: readonly Step[]): Step[][] {
  const batches: Step[][] = [];
  const names = new Set<string | undefined>();
  let current = '';
  for (const step of steps) {
    const { apiVersion, kind, metadata } = step.object;
    const group = `${apiVersion} ${kind} ${metadata.namespace}`;
    if (group !== current || (metadata.name && names.has(metadata.name))) {
      batches.push([]);
      names.clear();
    }
    current = group;
    names.add(metadata.name);
    batches.at(-1)?.push(step);
  }
  return batches;
}
