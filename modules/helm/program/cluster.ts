import { type Cluster, connect } from '../../kubernetes/client/cluster.ts';
import { type Connection, type ConnectionArguments, resolveConnection } from '../../kubernetes/client/connection.ts';
import type { ExecPlugin } from '../../kubernetes/client/exec-plugin.ts';
import type { ProxySettings } from '../../kubernetes/client/proxy.ts';
import type { Release } from '../../kubernetes/client/release.ts';
import type { Environment, ModuleContext } from '../../sdk/module.ts';
import { readBoolean } from '../../values/boolean.ts';
import { InputError } from '../../values/errors.ts';
import type { JsonObject } from '../../values/json.ts';
import { type Helm, withHelm } from './run.ts';

/** The arguments of schemas/fragments/helm-release.json. */
interface ReleaseArguments extends ConnectionArguments {
  readonly release_name: string;
  readonly release_namespace: string;
  readonly binary_path?: string | undefined;
}

/** Variables that would lead helm past its kubeconfig. */
const OVERRIDES = /^(?:HELM_KUBE|KUBERNETES_MASTER$)/;

/** The release that a task names, on the cluster that a `k8s` task with these arguments would reach. */
export function releaseOf(given: ReleaseArguments, context: ModuleContext): Release {
  const { release_name: name, release_namespace: namespace, binary_path: binary } = given;
  if (!/^[a-z\d](?:[-.a-z\d]{0,51}[a-z\d])?$/.test(name)) {
    throw new InputError(`The release name '${name}' is invalid: use up to 53 lower-case letters, digits, - and .`);
  }
  const insecure = readBoolean(context.env.HELM_KUBEINSECURE_SKIP_TLS_VERIFY ?? false);
  const args = { ...given, validate_certs: given.validate_certs ?? (insecure ? false : undefined) };
  const cluster = connect(isConfigured(args, context) ? { ...args, host: undefined } : args, context);
  return {
    cluster,
    namespace: namespace || cluster.namespace,
    name,
    binary,
    driver: context.env.HELM_DRIVER,
  };
}

/** Helm lays `host` and `api_key` over the kubeconfig, so playbooks rely on the authority that it has for that host. */
function isConfigured(args: ConnectionArguments, context: ModuleContext): boolean {
  if (!args.host || args.ca_cert) return false;
  try {
    return resolveConnection({ ...args, host: undefined }, context).server === resolveConnection(args, context).server;
  } catch {
    return false;
  }
}

/** Lends a helm that can reach only the release's cluster, as the same user, through a kubeconfig of its own. */
export function withReleaseHelm<Result>(release: Release, use: (helm: Helm) => Promise<Result>): Promise<Result> {
  const { cluster, namespace, name, binary, driver } = release;
  const { named: connection, context } = cluster;
  const { env } = context;
  return withHelm(binary, context, (helm) => {
    helm.privacy.allow(name, namespace);
    helm.prepare = async () => ({
      ...Object.fromEntries(Object.keys(env).flatMap((key) => (OVERRIDES.test(key) ? [[key, undefined]] : []))),
      ...withoutAmbientProxy(connection, env),
      KUBECONFIG: helm.write('kubeconfig', JSON.stringify(kubeconfigFor(await withFreshToken(cluster), env))),
      HELM_NAMESPACE: namespace,
      HELM_DRIVER: driver,
    });
    return use(helm);
  });
}

/** Helm must not refresh an OIDC token itself: the new refresh token would be lost with its private kubeconfig. */
async function withFreshToken(cluster: Cluster): Promise<Connection> {
  const { named } = cluster;
  return named.login.oidc ? { ...named, login: { ...named.login, token: await cluster.token() } } : named;
}

function kubeconfigFor(connection: Connection, env: Environment): JsonObject {
  const { server, verify, authority, serverName, proxy, login, impersonation } = connection;
  const { token, tokenFile, username, password, cert, key, exec } = login;
  const basic = token || tokenFile ? {} : { username, password };
  const extra = Object.entries(impersonation).flatMap(([header, values]) => {
    const name = /^Impersonate-Extra-(.*)/.exec(header)?.[1];
    return name ? [[decodeURIComponent(name), values]] : [];
  });
  const cluster = {
    // Over plain HTTP, Go's client sends only a login that is in the URL.
    server: server.startsWith('http:') ? withLogin(server, username, password) : server,
    'insecure-skip-tls-verify': !verify,
    'certificate-authority-data': base64(authority),
    'tls-server-name': serverName,
    'proxy-url': proxy && proxyAddress(proxy),
    extensions: exec?.cluster?.config && [
      { name: 'client.authentication.k8s.io/exec', extension: exec.cluster.config },
    ],
  };
  const user = {
    ...basic,
    token: token?.trim(),
    tokenFile,
    'client-certificate-data': base64(cert),
    'client-key-data': base64(key),
    exec: exec && execSection(exec, env),
    as: impersonation['Impersonate-User'],
    'as-uid': impersonation['Impersonate-Uid'],
    'as-groups': impersonation['Impersonate-Group'],
    'as-user-extra': Object.fromEntries(extra),
  };
  return {
    apiVersion: 'v1',
    kind: 'Config',
    clusters: [{ name: 'task', cluster }],
    users: [{ name: 'task', user }],
    contexts: [{ name: 'task', context: { cluster: 'task', user: 'task' } }],
    'current-context': 'task',
  };
}

function execSection(
  { apiVersion, command, args, env, installHint, cluster }: ExecPlugin,
  own: Environment,
): JsonObject {
  const added = Object.entries(env).filter(([name, value]) => value !== own[name] || name === 'KUBECONFIG');
  return {
    apiVersion,
    command,
    args: [...args],
    env: added.map(([name, value = '']) => ({ name, value })),
    installHint,
    provideClusterInfo: cluster !== undefined,
    interactiveMode: 'Never',
  };
}

function proxyAddress({ url, headers }: ProxySettings): string {
  const login = Buffer.from(headers['Proxy-Authorization']?.replace('Basic ', '') ?? '', 'base64').toString();
  const [username, ...password] = login.split(':');
  return withLogin(url.replace(/^socks5h:/i, 'socks5:'), username, password.join(':'));
}

/** The task chose a direct connection, though the environment may name a proxy for charts. */
function withoutAmbientProxy({ server, proxy }: Connection, env: Environment): Environment {
  return proxy ? {} : { NO_PROXY: [env.NO_PROXY || env.no_proxy, new URL(server).host].filter(Boolean).join(',') };
}

function withLogin(url: string, username: string | undefined, password = ''): string {
  if (!username) return url;
  return url.replace(/:\/\/(?:[^/]*@)?/, () => `://${encodeURIComponent(username)}:${encodeURIComponent(password)}@`);
}

function base64(text: string | undefined): string | undefined {
  return text && Buffer.from(text).toString('base64');
}
