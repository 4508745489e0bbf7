/** A result, or a promise of it. Evaluation stays synchronous until a lookup or a plugin's loading has to wait. */
export type Pending<Result> = Result | Promise<Result>;

export function after<Given, Result>(given: Pending<Given>, next: (given: Given) => Pending<Result>): Pending<Result> {
  return given instanceof Promise ? given.then(next) : next(given);
}

/** Visits the items in order, each when the one before is done. */
export function each<Item>(
  items: readonly Item[],
  visit: (item: Item, index: number) => Pending<unknown>,
): Pending<void> {
  for (let index = 0; index < items.length; index++) {
    // The index is within the list.
    const visited = visit(items[index] as Item, index);
    if (visited instanceof Promise) return finishEach(visited, items, visit, index + 1);
  }
}

export function mapEach<Item, Result>(
  items: readonly Item[],
  convert: (item: Item, index: number) => Pending<Result>,
): Pending<Result[]> {
  const results: Result[] = [];
  const add = (result: Result): number => results.push(result);
  return after(
    each(items, (item, index) => after(convert(item, index), add)),
    () => results,
  );
}

export function filterEach<Item>(items: readonly Item[], keep: (item: Item) => Pending<boolean>): Pending<Item[]> {
  return after(mapEach(items, keep), (kept) => items.filter((_, index) => kept[index]));
}

export function reduceEach<Item, Result>(
  items: readonly Item[],
  first: Result,
  step: (result: Result, item: Item) => Pending<Result>,
): Pending<Result> {
  return items.reduce((result: Pending<Result>, item) => after(result, (ready) => step(ready, item)), first);
}

/** `try` and `catch`. */
export function attempt<Result>(run: () => Pending<Result>, recover: (error: unknown) => Result): Pending<Result> {
  try {
    const result = run();
    return result instanceof Promise ? result.catch(recover) : result;
  } catch (error) {
    return recover(error);
  }
}

/** `try` and `finally`. */
export function ensuring<Result>(run: () => Pending<Result>, finish: () => void): Pending<Result> {
  let result: Pending<Result> | undefined;
  try {
    result = run();
    return result instanceof Promise ? result.finally(finish) : result;
  } finally {
    if (!(result instanceof Promise)) finish();
  }
}

async function finishEach<Item>(
  waiting: Promise<unknown>,
  items: readonly Item[],
  visit: (item: Item, index: number) => Pending<unknown>,
  next: number,
): Promise<void> {
  await waiting;
  for (const [index, item] of items.entries()) {
    const visited = index < next ? undefined : visit(item, index);
    if (visited instanceof Promise) await visited;
  }
}
