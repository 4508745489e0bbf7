import { relayToFamily } from '../../overlay/relay.ts';
import { overlayVariables } from '../../overlay/selection.ts';
import { runChild } from '../child.ts';
import type { Command } from '../command.ts';
import { interruptibly } from '../interruption.ts';

const command: Command = {
  words: [1, Number.POSITIVE_INFINITY],
  wrapsCommand: true,
  async run({ words: [program = '', ...args] }): Promise<number> {
    const overlay = overlayVariables({ cwd: process.cwd(), env: process.env });
    const env = { ...process.env, ...overlay, PLAYSHIFT_WRAPPED: process.execPath };
    return interruptibly((signal) => runChild(program, args, env, signal, relayToFamily));
  },
};

export default command;
