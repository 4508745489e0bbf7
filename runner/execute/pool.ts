/** Runs `work` on each item, `limit` at a time. After an error nothing more starts, and what has started is awaited. */
export async function inParallel<Item>(
  items: readonly Item[],
  limit: number,
  work: (item: Item) => Promise<void>,
): Promise<void> {
  const queue = items.values();
  const errors: unknown[] = [];
  const worker = async (): Promise<void> => {
    for (const item of queue) {
      if (errors.length > 0) return;
      await work(item).catch((error: unknown) => errors.push(error));
    }
  };
  await Promise.all(Array.from({ length: Math.min(Math.max(limit, 1), items.length) }, worker));
  if (errors.length > 0) throw errors[0];
}

/** Lets only so many callers work at once, in the order in which they came. */
export class Gate {
  private inside = 0;
  private readonly queue: (() => void)[] = [];

  async pass<Result>(limit: number, work: () => Promise<Result>): Promise<Result> {
    if (this.inside < limit) this.inside++;
    else await new Promise<void>((enter) => this.queue.push(enter));
    try {
      return await work();
    } finally {
      const next = this.queue.shift();
      if (next) next();
      else this.inside--;
    }
  }
}
