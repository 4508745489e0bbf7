import type { Environment } from '../../sdk/module.ts';
import type { Connection } from './connection.ts';
import { isLoopback } from './proxy.ts';

/** Inside a sandbox, refuses any other API server, and any proxy that could lead to one. */
export function guardSandbox({ server, proxy }: Connection, env: Environment): void {
  const sandbox = env.PLAYSHIFT_SANDBOX_SERVER;
  if (!sandbox) return;
  const allowed = (url: string): boolean =>
    (env.PLAYSHIFT_SANDBOX_LOOPBACK === '1' && isLoopback(url)) || new URL(url).origin === new URL(sandbox).origin;
  if (allowed(server) && (!proxy || allowed(proxy.url))) return;
  const route = proxy ? `${server} through the proxy ${new URL(proxy.url).host}` : server;
  throw new Error(`Refusing to connect to ${route}: this run is confined to the sandbox at ${sandbox}.`);
}
