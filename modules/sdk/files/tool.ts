import type { Environment } from '../module.ts';

/** Runs a quick system tool, for what Node has no call for, and gives its output. */
export function runTool(argv: readonly [string, ...string[]], env: Environment): string {
  const [program, ...args] = argv;
  const { spawnSync } = process.getBuiltinModule('node:child_process');
  const { error, status, stdout, stderr } = spawnSync(program, args, { env, encoding: 'utf8' });
  if (error || status !== 0) throw new Error(`${program} failed: ${error?.message ?? stderr.trim()}`);
  return stdout.trimEnd();
}

/** The same, where a missing or failing tool only means that there is no answer. */
export function askTool(argv: readonly [string, ...string[]], env: Environment): string | undefined {
  try {
    return runTool(argv, env);
  } catch {
    return undefined;
  }
}
