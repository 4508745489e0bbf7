import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import type { Environment } from '../../modules/sdk/module.ts';
import { messageOf } from '../../modules/values/errors.ts';
import { exitCodeFor, Interruption } from './interruption.ts';

const NOT_RUNNABLE = 127;

/** Runs the user's command on our terminal, passes an interruption on to it, and gives its exit code. */
export async function runChild(
  program: string,
  args: string[],
  env: Environment,
  signal: AbortSignal,
  relayTo: (child: ChildProcess) => (signal: NodeJS.Signals) => void = (child) => child.kill.bind(child),
): Promise<number> {
  const child = spawn(program, args, { stdio: 'inherit', env });
  const relay = relayTo(child);
  signal.addEventListener('abort', () => {
    const received = signal.reason instanceof Interruption ? signal.reason.signal : 'SIGTERM';
    // A terminal has already sent its Ctrl-C to the command.
    if (received !== 'SIGINT' || !process.stdin.isTTY) relay(received);
  });
  try {
    await once(child, 'exit');
  } catch (error) {
    process.stderr.write(`playshift: cannot run '${program}': ${messageOf(error)}\n`);
    return NOT_RUNNABLE;
  }
  return child.signalCode ? exitCodeFor(child.signalCode) : Number(child.exitCode);
}
