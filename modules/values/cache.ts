/** Remembers pure results by their text, within a budget of characters. Runs may share one. */
export class TextCache<Result> {
  private readonly results = new Map<string, Result>();
  private spent = 0;

  constructor(private readonly budget: number) {}

  get(text: string): Result | undefined {
    return this.results.get(text);
  }

  set(text: string, result: Result): Result {
    const cost = text.length + ENTRY_COST;
    this.spent += cost;
    if (this.spent > this.budget) {
      this.results.clear();
      this.spent = cost;
    }
    this.results.set(text, result);
    return result;
  }
}

/** What the smallest result weighs, in characters. */
const ENTRY_COST = 100;
