import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Credentials } from '../../sdk/http/proxy.ts';
import type { Environment, ModuleContext } from '../../sdk/module.ts';
import type { Command, Flags, Helm, Ran } from '../program/run.ts';
import { addRepository, withToken } from './add-repository.ts';
import { ENTRY_KEYS, listedRepositories, predictedRepositories, registryLogin, splitLogin } from './repositories.ts';

/** A chart that is not on this machine. */
export interface Remote {
  readonly reference: string;
  readonly repository?: string | undefined;
  readonly login?: Credentials | undefined;
  /** For `helm pull`. */
  readonly flags: Flags;
}

const BORROWED = 'playshift';

/** Runs `helm pull` into a new private folder. A password reaches helm through private files alone. */
export async function download(helm: Helm, given: Remote): Promise<{ folder: string; ran: Ran }> {
  const folder = helm.path('download');
  mkdirSync(folder);
  const remote = throughPrediction(given, helm.context);
  const command = await pullCommand(helm, remote);
  return { folder, ran: await helm.run({ ...command, flags: { ...command.flags, destination: folder } }) };
}

function throughPrediction(remote: Remote, { checkMode, session }: ModuleContext): Remote {
  const [, name = '', reference = ''] = /^([^/:]+)\/(.+)/.exec(remote.reference) ?? [];
  const predicted = checkMode && !remote.repository && session.shared(predictedRepositories).get(name);
  if (!predicted) return remote;
  const flags = { ...remote.flags, ...accessFlags(predicted.flags) };
  return { reference, repository: predicted.url, login: remote.login ?? predicted.login, flags };
}

async function pullCommand(helm: Helm, remote: Remote): Promise<Command> {
  const inRegistry = remote.repository?.startsWith('oci://');
  const whole = inRegistry ? `${remote.repository?.replace(/\/+$/, '')}/${remote.reference}` : remote.reference;
  const [reference, ownLogin] = splitLogin(whole, helm.context);
  const [repository, repositoryLogin] = splitLogin((!inRegistry && remote.repository) || '', helm.context);
  const login = remote.login ?? repositoryLogin ?? ownLogin;
  const pull = (operand: string, env?: Environment): Command => ({
    words: 'pull',
    flags: { ...remote.flags, repo: login ? undefined : repository },
    operands: [operand],
    env,
  });
  if (!login) return pull(reference);
  if (reference.startsWith('oci://')) return pull(reference, registryLogin(helm, reference, login));
  const cache = helm.path('cache');
  const env = { HELM_REPOSITORY_CONFIG: helm.path('repositories.yaml'), HELM_REPOSITORY_CACHE: cache };
  if (!repository && /^https?:/.test(reference)) {
    // Helm sends a repository's login for any URL that its index lists.
    const entry = { name: BORROWED, url: reference, username: login[0], password: login[1] };
    const chart = {
      apiVersion: 'v2',
      name: 'chart',
      version: '0.1.0',
      urls: [login[1] ? reference : withToken(reference, login[0])],
    };
    const index = { apiVersion: 'v1', entries: { chart: [chart] } };
    helm.write('', JSON.stringify({ repositories: [entry] }), env.HELM_REPOSITORY_CONFIG);
    helm.write('', JSON.stringify(index), join(cache, `${BORROWED}-index.yaml`));
    if (login[1]) return pull(reference, env);
    return { ...pull(`${BORROWED}/chart`, env), flags: { ...remote.flags, version: undefined } };
  }
  const [, listed = '', name = reference] = (!repository && /^([^/]+)\/(.+)/.exec(reference)) || [];
  const url = repository || listedRepositories(await helm.settings()).find((entry) => entry.name === listed)?.url;
  if (typeof url !== 'string') return pull(reference);
  const added = await addRepository(
    helm,
    BORROWED,
    { url: splitLogin(url, helm.context)[0], login, flags: accessFlags(remote.flags) },
    env,
  );
  if (added.rc !== 0) throw helm.failure(added);
  return pull(`${BORROWED}/${name}`, env);
}

function accessFlags(flags: Flags): Flags {
  return Object.fromEntries(Object.entries(flags).filter(([name, value]) => value && name in ENTRY_KEYS));
}
