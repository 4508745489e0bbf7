import { ModuleFailure } from '../../sdk/module.ts';
import { describeError } from '../../values/errors.ts';

/** What roles read as the outcome of an `oc` command. `cmd` says what was done, and is never run. */
export interface Reply<Results = unknown> {
  readonly cmd: string;
  readonly returncode: number;
  readonly results: Results;
  /** Left out on success, since roles test whether it is defined. */
  readonly stderr?: string;
  readonly stdout?: string;
}

/** A failure whose `msg` is a reply. */
export class CommandFailure extends ModuleFailure {
  readonly reply: Reply;

  constructor(cmd: string, stderr: string) {
    const reply = { cmd, returncode: 1, results: cmd.startsWith('oc get ') ? [{}] : {}, stderr, stdout: '' };
    super(stderr, { msg: reply });
    this.reply = reply;
  }
}

/** Does what `cmd` stands for, and reports any error as that command's. */
export async function attempt<Result>(cmd: string, action: () => Result | Promise<Result>): Promise<Result> {
  try {
    return await action();
  } catch (error) {
    throw error instanceof CommandFailure ? error : new CommandFailure(cmd, describeError(error));
  }
}

/** The reply of a command that prints no object. */
export function done(cmd: string): Reply {
  return { cmd, returncode: 0, results: {} };
}
