import { ModuleFailure } from '../../sdk/module.ts';
import { type Container, execute, type Finished } from './exec.ts';

/** Asks `test` in the container: `-e` for anything, `-d` for a folder. */
export async function remoteIs(container: Container, question: '-e' | '-d', path: string): Promise<boolean> {
  const finished = await execute(container, ['test', question, path]);
  if (finished.rc > 1) throw copyFailure(`look at ${path}`, finished);
  return finished.rc === 0;
}

export function copyFailure(what: string, { rc, stderr }: Finished<unknown>, changed = false): ModuleFailure {
  return new ModuleFailure(`Failed to ${what} in the pod (exit code ${rc}): ${stderr.trim()}`, { changed });
}

/** A path that no program takes for an option. */
export function operand(path: string): string {
  return path.startsWith('-') ? `./${path}` : path;
}
