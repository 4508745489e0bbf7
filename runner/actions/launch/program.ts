import type { Environment } from '../../../modules/sdk/module.ts';
import { parseValue } from '../../../modules/values/json-parse.ts';
import { type Dict, dictOf, isDict } from '../../../modules/values/value.ts';

/** A process that prints a module's result. */
export interface Program {
  readonly command: readonly string[];
  readonly input: string;
  readonly cwd: string;
  readonly env: Environment;
}

export async function runProgram(
  { command: [file = '', ...args], input, cwd, env }: Program,
  signal: AbortSignal,
): Promise<Dict> {
  const { execa } = await import('execa');
  // execa's own clean-up would end this process on a signal, before the run has wound down.
  const options = { input, cwd, env, extendEnv: false, reject: false, cancelSignal: signal, cleanup: false };
  const done = await execa(file, args, options);
  signal.throwIfAborted();
  const { stdout = '', stderr = '' } = done;
  try {
    // A login shell or a careless module may print around the result.
    const result = parseValue(stdout.slice(stdout.search(/^\s*\{/m), stdout.lastIndexOf('}') + 1));
    if (isDict(result)) return result;
  } catch {
    // Reported below, with all that the program printed.
  }
  const cause = done.code === 'ENOENT' ? `${file} was not found` : (stderr.trim().split('\n').at(-1) ?? '');
  const msg = `The module gave no JSON result${cause && `: ${cause}`}`;
  return dictOf({ failed: true, msg, rc: done.exitCode ?? 1, module_stdout: stdout, module_stderr: stderr });
}
