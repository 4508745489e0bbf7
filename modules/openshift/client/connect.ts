import { existsSync } from 'node:fs';
import { type Cluster, connect } from '../../kubernetes/client/cluster.ts';
import type { ModuleContext } from '../../sdk/module.ts';

/** Where an OpenShift 3 master keeps its administrator's credentials. */
const ADMIN_KUBECONFIG = '/etc/origin/master/admin.kubeconfig';

/** The cluster of the given kubeconfig, else the sandbox's, else the master's, else, with a warning, the usual one. */
export function connectAsOc(given: string | undefined, context: ModuleContext): Cluster {
  const sandbox = context.env.PLAYSHIFT_SANDBOX_KUBECONFIG;
  // Roles often spell the default out.
  const chosen = sandbox && (!given || given === ADMIN_KUBECONFIG) ? sandbox : given;
  const kubeconfig = chosen || (existsSync(ADMIN_KUBECONFIG) ? ADMIN_KUBECONFIG : undefined);
  const cluster = connect({ kubeconfig }, context);
  if (!kubeconfig) {
    const { contextName, server } = cluster.connection;
    context.warn(
      `${ADMIN_KUBECONFIG} does not exist, so the context '${contextName}' of the usual kubeconfig is used, ` +
        `with the server ${server}. Give kubeconfig to choose one.`,
    );
  }
  return cluster;
}
