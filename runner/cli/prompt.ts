import { createInterface } from 'node:readline/promises';
import { Writable } from 'node:stream';

/** Asks at the terminal. Gives nothing when there is none. */
export async function askTerminal(
  question: string,
  echo: boolean,
  signal: AbortSignal,
  onInterrupt: () => void = () => process.kill(process.pid, 'SIGINT'),
): Promise<string | undefined> {
  if (!process.stdin.isTTY) return undefined;
  const output = echo ? process.stderr : new Writable({ write: (_chunk, _encoding, done) => done() });
  const terminal = createInterface({ input: process.stdin, output, terminal: true });
  // While a line is read, Ctrl-C is a key and no signal.
  terminal.on('SIGINT', onInterrupt);
  try {
    if (!echo) process.stderr.write(question);
    return await terminal.question(echo ? question : '', { signal });
  } finally {
    terminal.close();
    if (!echo) process.stderr.write('\n');
  }
}
