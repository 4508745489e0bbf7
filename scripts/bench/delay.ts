import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';

/** Starts a loopback proxy that holds back what clients send, and writes a kubeconfig that leads through it. */
export async function startDelayProxy(kubeconfig: string, delayed: string, milliseconds: number): Promise<void> {
  const config = JSON.parse(readFileSync(kubeconfig, 'utf8'));
  const url = new URL(config.clusters[0].cluster.server);
  const upstream = { host: url.hostname, port: Number(url.port), noDelay: true };
  const server = createServer({ noDelay: true }, (client) => {
    const cluster = connect(upstream);
    client.on('data', (chunk) => setTimeout(() => cluster.write(chunk), milliseconds));
    client.on('close', () => setTimeout(() => cluster.destroy(), milliseconds));
    for (const side of [client, cluster]) side.on('error', () => client.destroy());
    cluster.pipe(client);
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  const address = server.address();
  url.port = String(typeof address === 'object' && address?.port);
  config.clusters[0].cluster.server = url.origin;
  writeFileSync(delayed, JSON.stringify(config), { mode: 0o600 });
}
