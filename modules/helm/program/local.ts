import { changeSetOf } from '../../kubernetes/client/change-set.ts';
import type { Command, Helm, Ran } from './run.ts';

/** Runs a command that changes this machine. Check mode only describes it. */
export async function changeLocally(helm: Helm, command: Command): Promise<Ran> {
  if (!helm.context.checkMode) return helm.attempt(command);
  return { rc: 0, stdout: '', stderr: '', command: helm.describe(command) };
}

/** Tells the run's followers of a change to this machine, which no rollback takes back. */
export function noteLocalChange({ context }: Helm, description: string): Promise<void> {
  return changeSetOf(context.session).irreversible(description, context);
}
