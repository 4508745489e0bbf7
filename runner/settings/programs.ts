import { readFileSync, statSync } from 'node:fs';
import { InputError } from '../../modules/values/errors.ts';
import type { Surroundings } from './settings.ts';

/** Whether a password or inventory file is to be run. Some file systems mark every file executable. */
export function isProgram(path: string): boolean {
  return (statSync(path).mode & 0o111) !== 0 && /^#!|\0/.test(readFileSync(path, 'latin1'));
}

export async function outputOf(
  path: string,
  args: readonly string[],
  { cwd, env, signal }: Surroundings,
): Promise<Buffer> {
  const { execa } = await import('execa');
  const done = await execa(path, args, {
    cwd,
    env,
    extendEnv: false,
    reject: false,
    // Its own handler of signals would end the run without a recap.
    cleanup: false,
    ...(signal && { cancelSignal: signal }),
    stdin: 'inherit',
    encoding: 'buffer',
  });
  if (done.failed)
    throw new InputError(`${path} failed (${done.exitCode ?? done.code}): ${Buffer.from(done.stderr ?? '')}`);
  return Buffer.from(done.stdout);
}
