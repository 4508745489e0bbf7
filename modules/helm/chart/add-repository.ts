import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { objectsAt } from '../../kubernetes/model/object.ts';
import { replaceFile } from '../../sdk/files/replace.ts';
import type { Credentials } from '../../sdk/http/proxy.ts';
import type { Environment } from '../../sdk/module.ts';
import type { Command, Helm, Ran } from '../program/run.ts';
import { readYamlFile } from './content.ts';
import { ENTRY_KEYS, type Repository } from './repositories.ts';

/** Adds a repository to the settings that `env` names, or to the user's. No secret goes on a command line. */
export async function addRepository(helm: Helm, name: string, repository: Repository, env?: Environment): Promise<Ran> {
  const { url, login, flags } = repository;
  if (!isToken(login)) return helm.attempt({ ...addCommand(name, repository), env });
  // `repo add` takes a user's name only as a flag. So the entry is tried in a private file, and then written here.
  const settings = Object.entries(ENTRY_KEYS).map(([flag, key]) => [key, flags[flag]]);
  const access = login[1] ? { url, username: login[0], password: login[1] } : { url: withToken(url, login[0]) };
  const entry = { name, ...access, ...Object.fromEntries(settings) };
  const ran = await helm.attempt({
    words: 'repo update',
    flags: { 'fail-on-repo-update-fail': !(await helm.isAtLeast(4)) },
    env: { ...env, HELM_REPOSITORY_CONFIG: helm.write('trial.json', JSON.stringify({ repositories: [entry] })) },
  });
  if (ran.rc !== 0) return ran;
  const path = env?.HELM_REPOSITORY_CONFIG ?? (await helm.settings())('HELM_REPOSITORY_CONFIG');
  const file = readYamlFile(path);
  const repositories = [...objectsAt(file, 'repositories').filter((other) => other.name !== name), entry];
  mkdirSync(dirname(path), { recursive: true });
  replaceFile(
    path,
    JSON.stringify({ ...file, repositories }, null, 2),
    { mode: '0600' },
    { ...helm.context, checkMode: false },
  );
  return ran;
}

export function addCommand(name: string, { url, login, flags }: Repository): Command {
  return {
    words: 'repo add',
    flags: { ...flags, username: isToken(login) ? undefined : login?.[0], 'password-stdin': Boolean(login) },
    operands: [name, url],
    input: login?.[1],
  };
}

/** Helm sends a login without a password only if it is in the URL. */
export function withToken(url: string, token: string): string {
  return url.replace('//', () => `//${encodeURIComponent(token)}@`);
}

/** Whether the user's name is the secret, in one of the ways that Git hosts take a token. */
function isToken(login: Credentials | undefined): login is Credentials {
  return login !== undefined && ['', login[0], 'x-oauth-basic'].includes(login[1]);
}
