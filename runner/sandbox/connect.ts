import { type Cluster, connect } from '../../modules/kubernetes/client/cluster.ts';
import type { ConnectionArguments } from '../../modules/kubernetes/client/connection.ts';
import type { ModuleContext } from '../../modules/sdk/module.ts';
import { Session } from '../../modules/sdk/session.ts';

/** A client that belongs to no task, and lasts until `signal`. By default it sees no environment. */
export function connectUntil(
  signal: AbortSignal,
  args: ConnectionArguments,
  surroundings: Partial<Pick<ModuleContext, 'env' | 'cwd' | 'warn'>> = {},
): Cluster {
  const session = new Session();
  signal.addEventListener('abort', () => session.close());
  const call = { name: 'sandbox', checkMode: false, diffMode: false, env: {}, cwd: '/', signal, session };
  return connect(args, { ...call, warn() {}, hide() {}, ...surroundings });
}
