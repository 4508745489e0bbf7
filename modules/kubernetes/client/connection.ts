import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { readText } from '../../sdk/files/text.ts';
import { type TrustVariables, trustVariables } from '../../sdk/http/authorities.ts';
import type { Environment, ModuleContext } from '../../sdk/module.ts';
import { standardErrorOf } from '../../sdk/standard-error.ts';
import { InputError, messageOf } from '../../values/errors.ts';
import type { Json, JsonObject } from '../../values/json.ts';
import { objectAt, objectsAt, textAt, textsAt } from '../model/object.ts';
import type { ExecPlugin } from './exec-plugin.ts';
import { type ChosenContext, chooseContext, type KubeconfigSection, loadKubeconfigs } from './kubeconfig.ts';
import { chooseProxy, type ProxyArguments, type ProxySettings } from './proxy.ts';

/** The arguments of schemas/fragments/kubernetes-connection.json. */
export interface ConnectionArguments extends ProxyArguments {
  readonly kubeconfig?: Json | undefined;
  readonly context?: string | undefined;
  readonly host?: string | undefined;
  readonly api_key?: string | undefined;
  readonly username?: string | undefined;
  readonly password?: string | undefined;
  readonly validate_certs?: boolean | undefined;
  readonly ca_cert?: string | undefined;
  readonly client_cert?: string | undefined;
  readonly client_key?: string | undefined;
  readonly persist_config?: boolean | undefined;
  readonly impersonate_user?: string | undefined;
  readonly impersonate_groups?: readonly string[] | undefined;
}

/** Where to connect and as whom, as plain data: two calls share sockets only if all of it is equal. */
export interface Connection {
  readonly server: string;
  readonly contextName: string | undefined;
  /** The default for an object that names none. */
  readonly namespace: string;
  readonly verify: boolean;
  readonly authority: string | undefined;
  /** What chooses the system's authorities, for a cluster without one of its own. */
  readonly trust?: TrustVariables;
  readonly serverName: string | undefined;
  readonly proxy: ProxySettings | undefined;
  readonly login: Login;
  readonly impersonation: Readonly<Record<string, string | string[]>>;
}

export interface Login {
  readonly token?: string | undefined;
  readonly tokenFile?: string | undefined;
  readonly username?: string | undefined;
  readonly password?: string | undefined;
  readonly cert?: string | undefined;
  readonly key?: string | undefined;
  readonly exec?: ExecPlugin | undefined;
  readonly oidc?: OidcLogin | undefined;
}

/** An `auth-provider` entry whose token can be refreshed. */
export interface OidcLogin {
  readonly idToken: string | undefined;
  readonly refreshToken: string;
  readonly issuer: string;
  readonly clientId: string;
  readonly clientSecret: string | undefined;
  readonly authority: string | undefined;
  readonly env: Environment;
  /** The kubeconfig that is to get the new tokens. */
  readonly file: string | undefined;
}

const SERVICE_ACCOUNT = '/var/run/secrets/kubernetes.io/serviceaccount';

/** Arguments win over the kubeconfig, which wins over a pod's own service account. */
export function resolveConnection(args: ConnectionArguments, context: ModuleContext): Connection {
  const { env, cwd } = context;
  const given: KubeconfigSection = { folder: cwd, fields: userFromArguments(args) };
  const hasLogin = Boolean(args.api_key || (args.username && args.password) || (args.client_cert && args.client_key));
  const chosen =
    args.host && hasLogin
      ? undefined
      : (chooseContext(loadKubeconfigs(args.kubeconfig, context), args.context) ??
        (args.kubeconfig ? undefined : inCluster(env)));
  const cluster = chosen?.cluster ?? { folder: cwd, fields: {} };
  const stored = chosen?.user ?? { folder: cwd, fields: {} };
  const server = serverUrl(args.host || textAt(cluster.fields, 'server'));
  const issuer = args.ca_cert ? { folder: cwd, fields: { 'certificate-authority': args.ca_cert } } : cluster;
  const verify = args.validate_certs ?? cluster.fields['insecure-skip-tls-verify'] !== true;
  return {
    server,
    contextName: chosen?.name,
    namespace: chosen?.namespace ?? 'default',
    verify,
    authority: verify ? readPem(issuer, 'certificate-authority') : undefined,
    trust: trustVariables(env),
    serverName: textAt(cluster.fields, 'tls-server-name'),
    proxy: chooseProxy(server, args, textAt(cluster.fields, 'proxy-url'), env),
    login: readLogin(
      hasLogin ? given : args.persist_config === false ? { ...stored, file: undefined } : stored,
      cluster,
      context,
    ),
    impersonation: impersonationHeaders(args, stored.fields),
  };
}

function serverUrl(written: string | undefined): string {
  if (!written) {
    throw new InputError(
      'Could not create API client: no configuration found. Give kubeconfig or host, set KUBECONFIG, ' +
        'or choose a current context in ~/.kube/config.',
    );
  }
  const text = written.includes('://') ? written : `https://${written}`;
  const url = URL.parse(text);
  if (!url || !/^https?:$/.test(url.protocol)) throw new InputError("The API server's address is not an http(s) URL");
  return url.origin + url.pathname.replace(/\/+$/, '');
}

function userFromArguments({ api_key, username, password, client_cert, client_key }: ConnectionArguments): JsonObject {
  return { token: api_key, username, password, 'client-certificate': client_cert, 'client-key': client_key };
}

function inCluster(env: Environment): ChosenContext | undefined {
  const { KUBERNETES_SERVICE_HOST: host, KUBERNETES_SERVICE_PORT: port } = env;
  const folder = env.PLAYSHIFT_SERVICE_ACCOUNT_DIR || SERVICE_ACCOUNT;
  if (!host || !port || !existsSync(`${folder}/token`)) return undefined;
  const server = `https://${host.includes(':') ? `[${host}]` : host}:${port}`;
  const namespaceFile = `${folder}/namespace`;
  return {
    name: 'in-cluster',
    namespace: env.POD_NAMESPACE || (existsSync(namespaceFile) ? readText(namespaceFile).trim() : undefined),
    cluster: { folder, fields: { server, 'certificate-authority': 'ca.crt' } },
    user: { folder, fields: { tokenFile: 'token' } },
  };
}

function readLogin(user: KubeconfigSection, cluster: KubeconfigSection, context: ModuleContext): Login {
  const { fields, folder } = user;
  const tokenFile = textAt(fields, 'tokenFile');
  const provider = textAt(fields, 'auth-provider.name');
  if (provider !== undefined && provider !== 'oidc') {
    throw new InputError(`The kubeconfig's auth-provider '${provider}' is not supported: use an exec plugin.`);
  }
  const login = {
    token: textAt(fields, 'token') ?? textAt(fields, 'auth-provider.config.id-token'),
    tokenFile: tokenFile && resolve(folder, tokenFile),
    username: textAt(fields, 'username'),
    password: textAt(fields, 'password'),
    cert: readPem(user, 'client-certificate'),
    key: readPem(user, 'client-key'),
    oidc: provider && !fields.token ? readOidc(user, context) : undefined,
  };
  // As in kubectl, a plugin is only for a user who has no other credential.
  const hasOther = login.token || tokenFile || login.username || (login.cert && login.key);
  return fields.exec && !hasOther ? { ...login, exec: readExecPlugin(user, cluster, context) } : login;
}

function readOidc({ fields, folder, file }: KubeconfigSection, { env }: ModuleContext): OidcLogin | undefined {
  const config = objectAt(fields, 'auth-provider.config');
  const [idToken, refreshToken, issuer, clientId, clientSecret] = [
    'id-token',
    'refresh-token',
    'idp-issuer-url',
    'client-id',
    'client-secret',
  ].map((name) => textAt(config, name));
  if (!refreshToken || !issuer || !clientId) return undefined;
  const authority = readPem({ fields: config, folder }, 'idp-certificate-authority');
  return { idToken, refreshToken, issuer, clientId, clientSecret, authority, env, file };
}

function readExecPlugin(
  { fields, folder }: KubeconfigSection,
  cluster: KubeconfigSection,
  { env, cwd, session }: ModuleContext,
): ExecPlugin {
  const exec = objectAt(fields, 'exec');
  const command = textAt(exec, 'command');
  if (command === undefined) throw new InputError("The kubeconfig's exec plugin has no command");
  const added = objectsAt(exec, 'env').map((entry) => [textAt(entry, 'name'), textAt(entry, 'value') ?? '']);
  return {
    apiVersion: textAt(exec, 'apiVersion') ?? 'client.authentication.k8s.io/v1',
    command: command.includes('/') ? resolve(folder, command) : command,
    args: textsAt(exec, 'args'),
    env: { ...env, ...Object.fromEntries(added) },
    cwd,
    prompts: standardErrorOf(session),
    installHint: textAt(exec, 'installHint'),
    cluster: exec.provideClusterInfo === true ? clusterInfo(cluster) : undefined,
  };
}

function clusterInfo(cluster: KubeconfigSection): JsonObject {
  const { extensions: _extensions, 'certificate-authority': _path, ...fields } = cluster.fields;
  const authority = readPem(cluster, 'certificate-authority');
  const extension = objectsAt(cluster.fields, 'extensions').find(
    ({ name }) => name === 'client.authentication.k8s.io/exec',
  );
  return {
    ...fields,
    'certificate-authority-data': authority && Buffer.from(authority).toString('base64'),
    config: extension?.extension,
  };
}

/** `NAME-data`, or else the file that `NAME` points to. */
function readPem({ fields, folder }: KubeconfigSection, name: string): string | undefined {
  const data = textAt(fields, `${name}-data`);
  if (data !== undefined) return Buffer.from(data, 'base64').toString();
  const path = textAt(fields, name);
  if (path?.includes('-----BEGIN')) throw new InputError(`The ${name} must be the path of a file, not its content`);
  try {
    return path && readText(resolve(folder, path));
  } catch (error) {
    throw new InputError(`Could not read the ${name}: ${messageOf(error)}`);
  }
}

function impersonationHeaders(args: ConnectionArguments, stored: JsonObject): Connection['impersonation'] {
  const groups = args.impersonate_groups?.length ? [...args.impersonate_groups] : undefined;
  const user: JsonObject = args.impersonate_user ? { as: args.impersonate_user } : stored;
  const extra = Object.entries(objectAt(user, 'as-user-extra')).map(([key, values]): [string, string[]] => [
    `Impersonate-Extra-${encodeURIComponent(key)}`,
    [values].flat().map(String),
  ]);
  const headers: [string, string | string[]][] = [
    ['Impersonate-User', textAt(user, 'as') ?? ''],
    ['Impersonate-Uid', textAt(user, 'as-uid') ?? ''],
    ['Impersonate-Group', groups ?? textsAt(user, 'as-groups')],
    ...extra,
  ];
  return Object.fromEntries(headers.filter(([, value]) => value.length > 0));
}
