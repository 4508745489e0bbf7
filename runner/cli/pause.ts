import { on } from 'node:events';
import { emitKeypressEvents } from 'node:readline';
import { askTool } from '../../modules/sdk/files/tool.ts';
import { InputError } from '../../modules/values/errors.ts';
import type { Hold } from '../actions/action.ts';
import { askTerminal } from './prompt.ts';

const CTRL_C = '\x03';

/** `pause` at the terminal, where Ctrl-C offers to go on. */
export const holdAtTerminal: Hold = async (question, echo, signal) => {
  if (question === undefined) {
    if (!isInForeground()) return undefined;
    await readKey('(Ctrl-C, then C to continue early or A to abort)', [CTRL_C], signal);
  } else {
    const asking = new AbortController();
    try {
      return await askTerminal(question, echo, AbortSignal.any([signal, asking.signal]), () => asking.abort());
    } catch (error) {
      if (!asking.signal.aborted) throw error;
    }
  }
  const choice = await readKey('Press C to continue the play, or A to abort', ['c', 'a', CTRL_C], signal);
  if (choice === 'c') return '';
  if (choice === CTRL_C) process.emit('SIGINT', 'SIGINT');
  throw new InputError('user requested abort!');
};

/** Reading the keyboard from the background would stop the process. */
function isInForeground(): boolean {
  const ask = ['ps', '-o', 'pgid=', '-o', 'tpgid=', '-p', String(process.pid)] as const;
  return process.stdin.isTTY && /^\s*(\d+)\s+\1$/.test(askTool(ask, process.env) ?? '');
}

async function readKey(advice: string, wanted: readonly string[], signal: AbortSignal): Promise<string | undefined> {
  const { stdin, stderr } = process;
  emitKeypressEvents(stdin);
  stdin.setRawMode(true).resume();
  try {
    stderr.write(`${advice}\n`);
    for await (const [text] of on(stdin, 'keypress', { signal })) {
      const key = String(text).toLowerCase();
      if (wanted.includes(key)) return key;
    }
    return undefined;
  } finally {
    stdin.setRawMode(false).pause();
  }
}
