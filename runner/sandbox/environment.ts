import type { Environment } from '../../modules/sdk/module.ts';

/** Variables that could lead playshift, kubernetes.core, kubectl or helm to another cluster. */
const CLUSTER_VARIABLE = /^(KUBECONFIG$|K8S_AUTH_|KUBERNETES_(SERVICE_|MASTER$)|HELM_KUBE|PLAYSHIFT_SANDBOX_)/;

export interface SandboxAddress {
  /** The API server's URL. */
  readonly server: string;
  /** The path of an administrator's kubeconfig. */
  readonly kubeconfig: string;
}

export interface Confinement {
  /** Lets modules reach any server on loopback, such as a fault proxy, and not the sandbox alone. */
  readonly allowLoopback?: boolean;
}

/** `base`, with the sandbox in place of every other cluster. */
export function sandboxEnvironment(
  { server, kubeconfig }: SandboxAddress,
  base: Environment,
  { allowLoopback = false }: Confinement = {},
): Environment {
  return {
    ...withoutClusters(base),
    KUBECONFIG: kubeconfig,
    PLAYSHIFT_SANDBOX_SERVER: server,
    PLAYSHIFT_SANDBOX_KUBECONFIG: kubeconfig,
    ...(allowLoopback && { PLAYSHIFT_SANDBOX_LOOPBACK: '1' }),
  };
}

export function withoutClusters(base: Environment): Environment {
  return Object.fromEntries(Object.entries(base).filter(([name]) => !CLUSTER_VARIABLE.test(name)));
}
