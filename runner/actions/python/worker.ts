import { connect, type Socket } from 'node:net';
import { createInterface } from 'node:readline';
import { InputError } from '../../../modules/values/errors.ts';
import { UndefinedError } from '../../template/undefined.ts';
import type { Wire } from './wire.ts';

/** Answers what a plugin asks while it runs. */
export type Answerer = (question: string, details: Wire[]) => Promise<Wire>;

/** A fork of the Python process. It takes one call at a time, as lines of JSON. */
export class Worker {
  isAlive = true;
  private readonly socket: Socket;
  private readonly lines: string[] = [];
  private wake = (): void => {};
  private pid: number | undefined;

  constructor(
    path: string,
    /** The run's surroundings, plugin paths and passwords. They hold for the worker's whole life. */
    setup: object,
    readonly generation: string,
  ) {
    this.socket = connect(path);
    const reader = createInterface({ input: this.socket });
    reader.on('line', (line) => {
      this.lines.push(line);
      this.wake();
    });
    // A broken connection is reported by the call that it interrupts.
    for (const source of [this.socket, reader]) source.on('error', () => undefined);
    this.socket.on('close', () => {
      this.isAlive = false;
      this.wake();
    });
    this.socket.write(`${JSON.stringify(setup)}\n`);
  }

  async call(request: Wire[], answer: Answerer, signal: AbortSignal): Promise<Wire> {
    signal.throwIfAborted();
    const stop = (): void => this.kill();
    signal.addEventListener('abort', stop);
    try {
      // Nothing starts before it can be stopped.
      this.pid ??= Number((await this.receive(signal))[0]);
      this.send(request);
      for (;;) {
        const [kind, ...details] = await this.receive(signal);
        if (kind === 'return') return details[0] ?? null;
        if (kind === 'raise') throw new (details[1] ? UndefinedError : InputError)(String(details[0]));
        this.send(await answer(String(kind), details).catch((error) => this.abandon(error)));
      }
    } finally {
      signal.removeEventListener('abort', stop);
    }
  }

  close(): void {
    this.isAlive = false;
    this.socket.destroy();
  }

  /** Ends the worker with all that it started. */
  kill(): void {
    try {
      if (this.pid && this.isAlive) process.kill(-this.pid, 'SIGTERM');
    } catch {
      // It has just ended by itself.
    }
    this.close();
  }

  private abandon(error: unknown): never {
    this.kill();
    throw error;
  }

  private send(message: Wire): void {
    this.socket.write(`${JSON.stringify(message)}\n`);
  }

  private async receive(signal: AbortSignal): Promise<Wire[]> {
    if (this.lines.length === 0 && this.isAlive)
      await new Promise<void>((resolve) => {
        this.wake = resolve;
      });
    signal.throwIfAborted();
    const line = this.lines.shift();
    if (line) return JSON.parse(line);
    this.close();
    throw new InputError('the Python process ended before it answered. What it had begun was not repeated.');
  }
}
