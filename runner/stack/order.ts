import { inParallel } from '../execute/pool.ts';

export const AT_ONCE = 16;
const FEWEST_AT_ONCE = 50;

/** Works through items in their order. Only a long stretch of items of one sort is done several at a time. */
export async function inOrder<Item>(
  items: readonly Item[],
  sortOf: (item: Item) => string,
  work: (item: Item) => Promise<void>,
): Promise<void> {
  const stretches: Item[][] = [];
  let last: string | undefined;
  for (const item of items) {
    if (sortOf(item) !== last) stretches.push([]);
    last = sortOf(item);
    stretches.at(-1)?.push(item);
  }
  for (const stretch of stretches) await inParallel(stretch, stretch.length < FEWEST_AT_ONCE ? 1 : AT_ONCE, work);
}
