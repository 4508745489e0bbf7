import { createServer } from 'node:https';
import { availableParallelism, totalmem } from 'node:os';
import { textAt } from '../../../modules/kubernetes/model/object.ts';
import { type ControlPlane, LOOPBACK, listenOnLoopback } from '../control-plane.ts';
import { condition } from './pod-status.ts';

export const NODE_NAME = 'sandbox';
/** The name under which its writes appear in `managedFields`. */
export const KUBELET_MANAGER = 'kubelet';

/** Creates the one Node. */
export async function registerNode(plane: ControlPlane, signal: AbortSignal): Promise<void> {
  const architecture = process.arch === 'x64' ? 'amd64' : process.arch;
  const capacity = { cpu: String(availableParallelism()), memory: String(totalmem()), pods: '10000' };
  const kubeletVersion = textAt(await plane.cluster.request({ path: '/version' }), 'gitVersion');
  const body = {
    metadata: {
      name: NODE_NAME,
      labels: {
        'kubernetes.io/hostname': NODE_NAME,
        'kubernetes.io/os': 'linux',
        'kubernetes.io/arch': architecture,
        'node-role.kubernetes.io/worker': '',
      },
    },
    status: {
      capacity,
      conditions: [condition('Ready', true)],
      addresses: [{ type: 'InternalIP', address: LOOPBACK }],
      daemonEndpoints: { kubeletEndpoint: { Port: await serveKubeletPort(plane, signal) } },
      nodeInfo: { architecture, operatingSystem: 'linux', kubeletVersion },
    },
  };
  await plane.cluster.request({
    method: 'POST',
    path: '/api/v1/nodes',
    query: { fieldManager: KUBELET_MANAGER },
    body,
  });
}

/** Logs are empty and the rest is refused. Without a port of its own, the API server would try a real kubelet's. */
async function serveKubeletPort({ tls }: ControlPlane, signal: AbortSignal): Promise<number> {
  const server = createServer(tls, ({ url }, response) => {
    if (url?.startsWith('/containerLogs/')) response.end();
    else response.writeHead(501).end('no containers run in a playshift sandbox');
  });
  const port = await listenOnLoopback(server.unref());
  signal.addEventListener('abort', () => server.close().closeAllConnections());
  return port;
}
