import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { Socket } from 'node:net';
import { constants } from 'node:os';
import type { Readable } from 'node:stream';
import type { ModuleCall } from '../module.ts';
import { endGroup } from './group.ts';
import { closeAll, openInput, openPipe } from './pipes.ts';

export interface ProcessOptions extends Pick<ModuleCall, 'env' | 'cwd' | 'signal'> {
  readonly input?: string | Uint8Array | undefined;
  /** Aborting only asks the group to end, and waits for as long as the program takes to clean up. */
  readonly patient?: boolean;
}

export interface Finished {
  /** The exit code, or minus the number of the signal that ended it. */
  readonly rc: number;
  readonly stdout: string;
  readonly stderr: string;
}

const MAX_OUTPUT_BYTES = 256 * 1024 * 1024;
/** A background child may hold the output open. It is left to run after this much silence, or this long in all. */
const QUIET_MS = 1000;
const LINGER_MS = 5000;

/**
 * Runs a program in a process group of its own, without a terminal. Aborting ends the whole group.
 * A program that cannot start throws the system's error.
 */
export async function runProcess(
  argv: readonly string[],
  { env, cwd, signal, input, patient }: ProcessOptions,
): Promise<Finished> {
  signal.throwIfAborted();
  const stdin = input === undefined ? undefined : await openInput(input);
  const [out, err] = [await openPipe(), await openPipe()];
  let child: ChildProcess;
  try {
    const [program = '', ...args] = argv;
    child = spawn(program, args, {
      env,
      cwd,
      detached: true,
      stdio: [stdin ?? 'ignore', out?.writer ?? 'pipe', err?.writer ?? 'pipe'],
    });
  } finally {
    closeAll([stdin, out?.writer, err?.writer]);
  }
  let ending: Promise<void> | undefined;
  const end = (): void => {
    ending ??= endGroup(child.pid);
  };
  const [stdout, stderr] = [new Output(out?.reader ?? child.stdout, end), new Output(err?.reader ?? child.stderr, end)];
  const ask = (): void => {
    if (child.pid && child.exitCode === null && child.signalCode === null) process.kill(-child.pid, 'SIGTERM');
  };
  signal.addEventListener('abort', patient ? ask : end);
  try {
    const [code, signalName] = await once(child, 'exit');
    await Promise.all([stdout.settle(), stderr.settle()]);
    await ending;
    signal.throwIfAborted();
    return { rc: code ?? -Reflect.get(constants.signals, signalName), stdout: stdout.text(), stderr: stderr.text() };
  } finally {
    signal.removeEventListener('abort', patient ? ask : end);
  }
}

class Output {
  private readonly chunks: Buffer[] = [];
  private size = 0;

  constructor(
    private readonly stream: Readable | null,
    onOverflow: () => void,
  ) {
    stream?.on('data', (chunk: Buffer) => {
      this.size += chunk.length;
      if (this.size > MAX_OUTPUT_BYTES) onOverflow();
      else this.chunks.push(chunk);
    });
  }

  /** Waits for the rest of the output of a program that has exited. */
  async settle(): Promise<void> {
    const { stream } = this;
    if (!stream || stream.readableEnded) return;
    const timers: NodeJS.Timeout[] = [];
    await new Promise((resolve) => {
      // The immediate lets a busy process read what is waiting before it gives up.
      timers.push(...[QUIET_MS, LINGER_MS].map((delay) => setTimeout(() => setImmediate(resolve), delay)));
      stream.on('data', () => timers[0]?.refresh()).once('end', resolve);
    });
    timers.forEach(clearTimeout);
    // What a background child still prints is read and dropped.
    stream.removeAllListeners('data').resume();
    if (stream instanceof Socket) stream.unref();
  }

  text(): string {
    if (this.size > MAX_OUTPUT_BYTES)
      throw new Error('The command was stopped after printing 256 MiB. Send its output to a file.');
    return Buffer.concat(this.chunks).toString();
  }
}
