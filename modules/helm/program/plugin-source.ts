import { once } from 'node:events';
import { createServer } from 'node:http';
import { basename, join } from 'node:path';
import { basicAuthorization, type Credentials } from '../../sdk/http/proxy.ts';
import { fetchBytes } from '../../sdk/http/request.ts';
import type { Environment } from '../../sdk/module.ts';
import { registryLogin, splitLogin } from '../chart/repositories.ts';
import type { Helm } from './run.ts';

type Install<Result> = (source: string, env?: Environment) => Promise<Result>;

/** Calls `install` with a source that has no password, and with what brings that to helm or Git another way. */
export function withPluginSource<Result>(helm: Helm, source: string, install: Install<Result>): Promise<Result> {
  const [url, login] = splitLogin(source, helm.context);
  // The user of an SSH address is no secret, and is needed.
  if (!login || !/^(?:https?|oci):/i.test(url)) return install(source);
  if (helm.context.checkMode) return install(url);
  if (url.startsWith('oci:')) return install(url, registryLogin(helm, url, login));
  return /\.(?:tgz|tar\.gz)$/.test(url)
    ? fromArchive(helm, url, login, install)
    : install(url, gitLogin(helm, url, login));
}

/** A new clone takes its settings from the template, and keeps them for `plugin update`. */
function gitLogin(helm: Helm, url: string, login: Credentials): Environment {
  const template = helm.path('git');
  const header = `Authorization: ${basicAuthorization(login.join(':'))}`;
  helm.write('', `[http "${new URL(url).origin}"]\n\textraHeader = ${header}\n`, join(template, 'config'));
  return { GIT_TEMPLATE_DIR: template, HELM_CACHE_HOME: helm.path('cache') };
}

/** Helm 3 takes an archive only from a URL. So it and its signature are fetched here, and served on loopback. */
async function fromArchive<Result>(
  helm: Helm,
  url: string,
  credentials: Credentials,
  install: Install<Result>,
): Promise<Result> {
  const { env, signal } = helm.context;
  const fetch = (address: string): Promise<Buffer> =>
    fetchBytes(address, { env, signal, credentials, forceBasicAuth: true });
  const path = `/${basename(new URL(url).pathname)}`;
  const files = new Map([
    [path, await fetch(url)],
    [`${path}.prov`, await fetch(`${url}.prov`).catch(() => undefined)],
  ]);
  const server = createServer((request, response) => {
    const body = files.get(request.url ?? '');
    response.writeHead(body ? 200 : 404, { 'Content-Type': 'application/gzip', Connection: 'close' }).end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  try {
    // A server on a port, not on a pipe, has an object for its address.
    return await install(`http://127.0.0.1:${(server.address() as { port: number }).port}${path}`);
  } finally {
    server.close();
  }
}
