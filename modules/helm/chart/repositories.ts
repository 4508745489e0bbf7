import { objectsAt } from '../../kubernetes/model/object.ts';
import { type Credentials, credentialsOf } from '../../sdk/http/proxy.ts';
import type { Environment, ModuleContext } from '../../sdk/module.ts';
import type { JsonObject } from '../../values/json.ts';
import type { Flags, Helm } from '../program/run.ts';
import { readYamlFile } from './content.ts';

export interface Repository {
  readonly url: string;
  readonly login: Credentials | undefined;
  /** For `helm repo add`. */
  readonly flags: Flags;
}

/** The flags that `helm pull` and `helm repo add` share, with their keys in repositories.yaml. */
export const ENTRY_KEYS = {
  'ca-file': 'caFile',
  'cert-file': 'certFile',
  'key-file': 'keyFile',
  'pass-credentials': 'pass_credentials_all',
  'insecure-skip-tls-verify': 'insecure_skip_tls_verify',
};

/** The repositories that tasks in check mode would have added, by name, so that later ones find their charts. */
export const predictedRepositories = (): Map<string, Repository> => new Map();

/** The entries of the user's repositories.yaml. `helm repo list` leaves out their logins. */
export function listedRepositories(setting: (name: string) => string): JsonObject[] {
  return objectsAt(readYamlFile(setting('HELM_REPOSITORY_CONFIG')), 'repositories');
}

/** A URL without its login, which is then kept out of results. */
export function splitLogin(address: string, { hide }: ModuleContext): [url: string, login: Credentials | undefined] {
  const url = URL.parse(address);
  const login = url ? credentialsOf(url) : undefined;
  if (!url || !login) return [address, undefined];
  for (const secret of url.password ? [url.password, login[1]] : [url.username]) hide(secret);
  return [address.replace(/\/\/[^/]*@/, '//'), login];
}

/** The variable that gives helm a login for one command on an `oci://` URL. */
export function registryLogin(helm: Helm, url: string, login: Credentials): Environment {
  const auths = { [new URL(url).host]: { auth: Buffer.from(login.join(':')).toString('base64') } };
  return { HELM_REGISTRY_CONFIG: helm.write('registry.json', JSON.stringify({ auths })) };
}
