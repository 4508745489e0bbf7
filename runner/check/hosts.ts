import { InputError } from '../../modules/values/errors.ts';
import { str } from '../../modules/values/text.ts';
import { isDict, type Value } from '../../modules/values/value.ts';
import { actionOf } from '../actions/resolved.ts';
import { isLocalConnection, remoteHostProblem } from '../execute/connection.ts';
import type { Run } from '../execute/context.ts';
import { selectHosts } from '../execute/play-hosts.ts';
import type { Play, Task } from '../playbook/model.ts';
import { LOCAL_NAMES } from '../template/host-patterns.ts';

/** Whether a play has a host that is reached over a connection. One that the inventory does not have is taken to be. */
export async function hasRemoteHost(play: Play, run: Run): Promise<boolean> {
  try {
    const { hosts } = await selectHosts(play, await run.staticTemplar(play, play.scope), run, true);
    for (const host of hosts) {
      if (await remoteHostProblem(host, await run.variables.templarFor({ play, scope: play.scope, host }))) return true;
    }
    if (hosts.length > 0) return false;
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
  }
  return (
    !mentionsThisMachine(play.source.get('hosts') ?? '') &&
    !play.vars.some(setsLocal) &&
    !isLocalConnection(run.settings.connection)
  );
}

/** Whether only real Ansible can run a task. */
export function needsWrap(task: Task, playIsRemote: boolean): boolean {
  const { keywords, vars } = task.scope;
  if (!actionOf(task).needsConnection || isLocalConnection(keywords.get('connection')?.value) || vars.some(setsLocal))
    return false;
  const delegate = keywords.get('delegate_to')?.value;
  return delegate ? !mentionsThisMachine(delegate) : playIsRemote;
}

function mentionsThisMachine(written: Value): boolean {
  return [...LOCAL_NAMES].some((name) => str(written).includes(name));
}

function setsLocal(variables: Value): boolean {
  return isDict(variables) && isLocalConnection(variables.get('ansible_connection'));
}
