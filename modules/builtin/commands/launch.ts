import type { ModuleResult } from '../../sdk/module.ts';
import { ModuleFailure } from '../../sdk/module.ts';
import { type Finished, type ProcessOptions, runProcess } from '../../sdk/process/run.ts';
import { joinShell } from '../../values/shell.ts';
import { splitLines } from '../../values/text.ts';

export const DEFAULT_SHELL = '/bin/sh';

/** Runs a program. One that cannot start fails the task, with the system's error number as `rc`. */
export async function launch(argv: readonly string[], options: ProcessOptions): Promise<Finished> {
  try {
    return await runProcess(argv, options);
  } catch (error) {
    if (!(error instanceof Error && 'errno' in error)) throw error;
    const rc = -Number(error.errno);
    const cause = process.getBuiltinModule('node:util').getSystemErrorMap().get(-rc)?.[1];
    const result = { ...outputOf({ stdout: '', stderr: '' }), rc, cmd: joinShell(argv) };
    throw new ModuleFailure('Error executing command.', { ...result, details: `${cause}: '${argv[0]}'` });
  }
}

/** The result of a program that ran. */
export function reportRun(finished: Finished): ModuleResult {
  const { rc } = finished;
  return { changed: true, rc, ...outputOf(finished), ...(rc !== 0 && { failed: true, msg: 'non-zero return code' }) };
}

export function outputOf({ stdout, stderr }: Omit<Finished, 'rc'>): ModuleResult {
  return { stdout, stderr, stdout_lines: splitLines(stdout), stderr_lines: splitLines(stderr) };
}
