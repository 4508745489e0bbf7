import { str } from '../../modules/values/text.ts';
import type { Value } from '../../modules/values/value.ts';
import type { Templar } from '../template/templar.ts';

/** Why a module cannot run for a host, unless its connection is local. It never runs here in the host's place. */
export async function remoteHostProblem(host: string, templar: Templar): Promise<string | undefined> {
  const connection = str((await templar.variable('ansible_connection')) ?? '');
  if (isLocalConnection(connection)) return undefined;
  return (
    `playshift runs tasks on this machine only, and Ansible would reach '${host}' by ${connection}. ` +
    "If the host is this machine, set ansible_connection=local or give -c local. For other hosts, use 'playshift wrap ansible-playbook'."
  );
}

export function isLocalConnection(name: Value | undefined): boolean {
  return /^(ansible\.(builtin|legacy)\.)?local$/.test(str(name ?? ''));
}
