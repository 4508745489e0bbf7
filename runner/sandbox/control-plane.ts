import { generateKeyPairSync, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer, type Server } from 'node:net';
import { join } from 'node:path';
import type { Cluster } from '../../modules/kubernetes/client/cluster.ts';
import type { Binaries } from './binaries.ts';
import { connectUntil } from './connect.ts';
import type { SandboxAddress } from './environment.ts';
import { until } from './until.ts';
import type { Workspace } from './workspace.ts';

export const LOOPBACK = '127.0.0.1';
const CERTIFICATE = 'apiserver.crt';
const SIGNING_KEY = 'service-accounts.key';

export interface ControlPlane extends SandboxAddress {
  readonly cluster: Cluster;
  /** The API server's own certificate, which is good for any server on loopback. */
  readonly tls: { readonly cert: Buffer; readonly key: Buffer };
  /** Starts the controller manager, and waits until it works. */
  startControllers(): Promise<void>;
}

/** Starts etcd and the API server, and waits until they work. If a program ends, then or later, `life` is aborted. */
export async function startControlPlane(
  binaries: Binaries,
  workspace: Workspace,
  life: AbortController,
  warn: (text: string) => void,
): Promise<ControlPlane> {
  const { signal } = life;
  const launch = (program: string, flags: Flags): void => {
    const args = Object.entries(flags).map(([name, value]) => `--${name}=${value}`);
    void workspace.run(program, args).then((error) => life.abort(error ?? new Error(`${program} stopped`)));
  };
  const write = (name: string, content: string | Buffer): string => {
    writeFileSync(join(workspace.folder, name), content, { mode: 0o600 });
    return join(workspace.folder, name);
  };
  const read = (name: string): Buffer => readFileSync(join(workspace.folder, name));

  const token = randomBytes(24).toString('hex');
  write('tokens.csv', `${token},admin,admin,system:masters\n`);
  const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  write(SIGNING_KEY, privateKey.export({ type: 'sec1', format: 'pem' }));

  const [etcdPort, peerPort, port] = await freePorts();
  const etcd = `http://${LOOPBACK}:${etcdPort}`;
  launch(binaries.etcd, etcdFlags(etcd, `http://${LOOPBACK}:${peerPort}`));
  launch(binaries.apiServer, apiServerFlags(etcd, port));

  // The API server writes its certificate first, then the key.
  const key = await until(
    'the API server to make its certificate',
    signal,
    () => read('apiserver.key').length > 0 && read('apiserver.key'),
  );
  const cert = read(CERTIFICATE);
  const server = `https://${LOOPBACK}:${port}`;
  const config = kubeconfigText(server, cert, token);
  const kubeconfig = write('kubeconfig', config);
  const cluster = connectUntil(signal, { kubeconfig }, { warn });
  const served = (path: string): Promise<string> => cluster.text({ path, retry: false });
  await until('the API server', signal, () => served('/readyz'));

  const startControllers = async (): Promise<void> => {
    // The controllers get their own copy, since a user may well edit the other.
    launch(binaries.controllerManager, controllerFlags(write('controllers.kubeconfig', config)));
    await until('the controller manager', signal, () => served('/api/v1/namespaces/default/serviceaccounts/default'));
  };
  return { server, kubeconfig, cluster, tls: { cert, key }, startControllers };
}

/** Listens on a free loopback port, and gives it. */
export async function listenOnLoopback(server: Server): Promise<number> {
  await once(server.listen(0, LOOPBACK), 'listening');
  const address = server.address();
  return typeof address === 'object' && address ? address.port : 0;
}

async function freePorts(): Promise<[number, number, number]> {
  const servers = [createServer(), createServer(), createServer()];
  const [first = 0, second = 0, third = 0] = await Promise.all(servers.map(listenOnLoopback));
  await Promise.all(servers.map((server) => once(server.close(), 'close')));
  return [first, second, third];
}

type Flags = Readonly<Record<string, string | number | boolean>>;

function etcdFlags(clientUrl: string, peerUrl: string): Flags {
  return {
    'data-dir': 'etcd',
    'listen-client-urls': clientUrl,
    'advertise-client-urls': clientUrl,
    'listen-peer-urls': peerUrl,
    'initial-advertise-peer-urls': peerUrl,
    'initial-cluster': `default=${peerUrl}`,
    // The only member need not wait long to elect itself, and its data is thrown away.
    'heartbeat-interval': 20,
    'election-timeout': 100,
    'unsafe-no-fsync': true,
  };
}

function apiServerFlags(etcdUrl: string, port: number): Flags {
  return {
    'etcd-servers': etcdUrl,
    'bind-address': LOOPBACK,
    'advertise-address': LOOPBACK,
    'secure-port': port,
    'endpoint-reconciler-type': 'none',
    'cert-dir': '.',
    'token-auth-file': 'tokens.csv',
    'authorization-mode': 'RBAC',
    'allow-privileged': true,
    'service-account-key-file': SIGNING_KEY,
    'service-account-signing-key-file': SIGNING_KEY,
    'service-account-issuer': 'https://kubernetes.default.svc',
    'service-cluster-ip-range': '10.96.0.0/16',
    // Webhooks are then sought at pods' addresses, which lead nowhere. A Service's could lead into a real cluster.
    'enable-aggregator-routing': true,
    'kubelet-preferred-address-types': 'InternalIP',
    // A new Node takes pods at once.
    'disable-admission-plugins': 'TaintNodesByCondition',
  };
}

function controllerFlags(kubeconfig: string): Flags {
  return {
    kubeconfig,
    'secure-port': 0,
    'leader-elect': false,
    'service-account-private-key-file': SIGNING_KEY,
    'root-ca-file': CERTIFICATE,
    'kube-api-qps': 500,
    'kube-api-burst': 1000,
    // No Node sends heartbeats.
    'node-monitor-grace-period': '8760h',
    'node-startup-grace-period': '8760h',
    // The default is a system folder, which the controller manager would create.
    'flex-volume-plugin-dir': 'volume-plugins',
  };
}

function kubeconfigText(server: string, authority: Buffer, token: string): string {
  const name = 'playshift-sandbox';
  const config = {
    apiVersion: 'v1',
    kind: 'Config',
    clusters: [{ name, cluster: { server, 'certificate-authority-data': authority.toString('base64') } }],
    users: [{ name, user: { token } }],
    contexts: [{ name, context: { cluster: name, user: name } }],
    'current-context': name,
  };
  return `${JSON.stringify(config, undefined, 2)}\n`;
}
