import { Retries } from './retries.ts';
import { after } from './timer.ts';

/** Something changed, or else it is only a resource's turn. */
export type Priority = 'change' | 'routine';

/** How a run ended. Without `againMs`, a failure is retried and a success waits for the next change. */
export interface Verdict {
  readonly failed: boolean;
  readonly againMs?: number | undefined;
}

/** Runs keys, a few at once and each alone. Changes go first, and those during a run merge into one more. */
export class WorkQueue {
  /** With the time since which each has waited. */
  private readonly waiting = { change: new Map<string, number>(), routine: new Map<string, number>() };
  private readonly running = new Map<string, { readonly since: number; again?: Priority }>();
  private readonly timers = new Map<string, () => void>();
  private readonly retries = new Retries();
  private drained: (() => void) | undefined;
  /** Every key that has joined the queue. */
  added = 0;

  /** `work` never throws. */
  constructor(
    readonly concurrency: number,
    private readonly work: (key: string, waitedMs: number) => Promise<Verdict>,
  ) {}

  get depth(): number {
    return this.waiting.change.size + this.waiting.routine.size;
  }

  /** How long each run in progress has taken, in seconds. */
  get ages(): number[] {
    return Array.from(this.running.values(), ({ since }) => (performance.now() - since) / 1000);
  }

  add(key: string, priority: Priority): void {
    const { change, routine } = this.waiting;
    const run = this.running.get(key);
    if (run && run.again !== 'change') run.again = priority;
    if (run || this.drained || change.has(key)) return;
    const since = routine.get(key);
    if (since === undefined) this.added++;
    if (priority === 'change') routine.delete(key);
    this.waiting[priority].set(key, since ?? performance.now());
    this.timers.get(key)?.();
    this.timers.delete(key);
    this.startRuns();
  }

  /** Starts no more runs, and resolves when the current ones have ended. */
  drain(): Promise<void> {
    for (const cancel of this.timers.values()) cancel();
    return new Promise((resolve) => {
      this.drained = resolve;
      if (this.running.size === 0) resolve();
    });
  }

  private startRuns(): void {
    for (const line of [this.waiting.change, this.waiting.routine]) {
      for (const [key, since] of line) {
        if (this.running.size >= this.concurrency) return;
        line.delete(key);
        const now = performance.now();
        this.running.set(key, { since: now });
        void this.work(key, now - since).then((verdict) => this.finish(key, verdict));
      }
    }
  }

  private finish(key: string, { failed, againMs }: Verdict): void {
    const again = this.running.get(key)?.again;
    this.running.delete(key);
    if (this.drained) {
      if (this.running.size === 0) this.drained();
      return;
    }
    if (!failed) this.retries.reset(key);
    const delay = againMs ?? (failed ? this.retries.delayFor(key) : 0);
    if (again) this.add(key, again);
    else if (delay > 0) this.schedule(key, delay);
    this.startRuns();
  }

  private schedule(key: string, delay: number): void {
    const cancel = after(delay, () => this.add(key, 'routine'));
    this.timers.set(key, cancel);
  }
}
