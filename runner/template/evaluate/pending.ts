/** A result, or a promise of it. Evaluation stays synchronous until a lookup or a plugin's loading has to wait. */
export type Pending<Result> = Result | Promise<Result>;

export function after<Given, Result>(given: Pending<Given>, next: (given: Given) => Pending<Result>): Pending<Result> {
  return given instanceof Promise ? given.then(next) : next(given);
}

/** Runs `step` until it gives false. */
export function repeat(step: () => Pending<boolean>): Pending<void> {
  for (;;) {
    const goesOn = step();
    if (goesOn instanceof Promise) return finishRepeating(goesOn, step);
    if (!goesOn) return;
  }
}

/** Visits the items in order, each when the one before is done. */
export function each<Item>(
  items: readonly Item[],
  visit: (item: Item, index: number) => Pending<unknown>,
): Pending<void> {
  let index = 0;
  // The index is within the list.
  return repeat(() => index < items.length && after(visit(items[index] as Item, index++), goOn));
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

async function finishRepeating(waiting: Promise<boolean>, step: () => Pending<boolean>): Promise<void> {
  for (let goesOn = await waiting; goesOn; ) {
    const next = step();
    goesOn = next instanceof Promise ? await next : next;
  }
}

function goOn(): boolean {
  return true;
}
