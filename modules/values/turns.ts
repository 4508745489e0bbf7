import { InputError } from './errors.ts';

/** How long one piece of work may keep the event loop from everything else. */
export const TURN_MS = 20;

/** Reading the clock costs as much as a light step, so this many go unwatched while it stands still. */
const LIGHT_STEPS = 16;

export class TimedOut extends InputError {
  constructor(readonly seconds: number) {
    super(`Timed out after ${seconds} second(s).`);
  }
}

/** Lets long work on the main thread make way for other runs, timers and signals. */
export class Turns {
  private due: number | undefined;
  private skips = LIGHT_STEPS;
  private lastSeen = 0;
  private readonly deadline: number;

  /** The work may go on for `seconds`, where zero is for ever. */
  constructor(
    private readonly outer: AbortSignal,
    private readonly seconds = 0,
  ) {
    this.deadline = seconds > 0 ? Date.now() + seconds * 1000 : Infinity;
  }

  /** For work in another thread: it aborts when this work must end. */
  get signal(): AbortSignal {
    if (this.deadline === Infinity) return this.outer;
    const clock = new AbortController();
    const left = Math.min(Math.max(this.deadline - Date.now(), 0), 2 ** 31 - 1);
    setTimeout(() => clock.abort(new TimedOut(this.seconds)), left).unref();
    return AbortSignal.any([this.outer, clock.signal]);
  }

  /** Nothing while the work's turn lasts. After that, a wait for the next, which fails if the work must end. */
  pause(): Promise<void> | undefined {
    if (this.skips-- > 0) return undefined;
    const now = Date.now();
    this.skips = now === this.lastSeen ? LIGHT_STEPS : 0;
    this.lastSeen = now;
    this.due ??= now + TURN_MS;
    if (now < this.due) return undefined;
    this.due = undefined;
    return now > this.deadline ? Promise.reject(new TimedOut(this.seconds)) : nextTurn(this.outer);
  }
}

export async function nextTurn(signal: AbortSignal): Promise<void> {
  await new Promise((resolve) => setImmediate(resolve));
  signal.throwIfAborted();
}
