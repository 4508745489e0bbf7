import { once } from 'node:events';
import { messageOf } from '../../../modules/values/errors.ts';
import { type Sandbox, startSandbox } from '../../sandbox/sandbox.ts';
import { runChild } from '../child.ts';
import type { Command } from '../command.ts';
import { interruptibly } from '../interruption.ts';
import { SANDBOX_FLAGS, sandboxOptionsOf, showHowToReach } from '../sandbox-flags.ts';

const command: Command = {
  flags: {
    ...SANDBOX_FLAGS,
    'no-kubelet': { type: 'boolean', describe: 'Leave pods pending: no Node, and nothing binds or readies them' },
  },
  words: [0, Number.POSITIVE_INFINITY],
  wrapsCommand: true,
  run: (line) =>
    interruptibly(async (signal) => {
      const [program, ...args] = line.words;
      const sandbox = await startSandbox({ ...sandboxOptionsOf(line), kubelet: !line.flag('no-kubelet'), signal });
      try {
        return await (program === undefined ? stay(sandbox, signal) : runInside(sandbox, program, args, signal));
      } finally {
        await sandbox.stop();
      }
    }),
};

export default command;

async function stay(sandbox: Sandbox, signal: AbortSignal): Promise<number> {
  showHowToReach(sandbox);
  await once(sandbox.ended, 'abort', { signal });
  throw sandbox.ended.reason;
}

async function runInside(sandbox: Sandbox, program: string, args: string[], signal: AbortSignal): Promise<number> {
  const code = await runChild(program, args, sandbox.environment(process.env, { allowLoopback: true }), signal);
  if (sandbox.ended.aborted) process.stderr.write(`sandbox: ${messageOf(sandbox.ended.reason)}\n`);
  return code;
}
