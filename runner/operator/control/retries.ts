const [FIRST_MS, LONGEST_MS] = [5, 1_000_000];
const [PER_SECOND, BURST] = [10, 100];

/** How long a failed resource waits: twice as long each time, and within a rate that all of a kind share. */
export class Retries {
  private readonly failures = new Map<string, number>();
  private tokens = BURST;
  private countedAt = performance.now();

  delayFor(key: string): number {
    const failures = this.failures.get(key) ?? 0;
    this.failures.set(key, failures + 1);
    const now = performance.now();
    this.tokens = Math.min(BURST, this.tokens + ((now - this.countedAt) / 1000) * PER_SECOND) - 1;
    this.countedAt = now;
    return Math.max(Math.min(FIRST_MS * 2 ** failures, LONGEST_MS), (-this.tokens / PER_SECOND) * 1000);
  }

  reset(key: string): void {
    this.failures.delete(key);
  }
}
