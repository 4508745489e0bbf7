import { join } from 'node:path';
import { type Arguments, spec } from '#generated/specs/helm_repository.js';
import { textAt } from '../kubernetes/model/object.ts';
import { canAccess } from '../sdk/files/status.ts';
import { defineModule, ModuleFailure, type ModuleResult } from '../sdk/module.ts';
import type { JsonObject } from '../values/json.ts';
import { addCommand, addRepository } from './chart/add-repository.ts';
import {
  ENTRY_KEYS,
  listedRepositories,
  predictedRepositories,
  type Repository,
  splitLogin,
} from './chart/repositories.ts';
import { changeLocally, noteLocalChange } from './program/local.ts';
import { type Helm, outputOf, type Ran, withHelm } from './program/run.ts';

export default defineModule(spec, (args, context) =>
  withHelm(args.binary_path, context, async (helm) => {
    const { repo_name: name } = args;
    const url = args.repo_url && splitLogin(args.repo_url, context)[0];
    const setting = await helm.settings();
    const entry = listedRepositories(setting).find((listed) => textAt(listed, 'name') === name);
    const unchanged = { changed: false, repo_name: name, repo_url: url ?? null };
    if (args.repo_state === 'absent') {
      if (!entry) return unchanged;
      const ran = await changeLocally(helm, { words: 'repo remove', operands: [name] });
      return conclude(helm, ran, `removed the chart repository ${name}`);
    }
    const stored = entry && repositoryOf(entry, helm);
    const wanted = wantedRepository(args, stored, helm);
    if (!stored || !isSame(stored, wanted)) {
      if (context.checkMode) context.session.shared(predictedRepositories).set(name, wanted);
      const repository = { ...wanted, flags: { ...wanted.flags, 'force-update': Boolean(stored) } };
      const ran = await (context.checkMode
        ? changeLocally(helm, addCommand(name, repository))
        : addRepository(helm, name, repository));
      return conclude(helm, ran, `${stored ? 'changed' : 'added'} the chart repository ${name}`);
    }
    const hasIndex = canAccess(join(setting('HELM_REPOSITORY_CACHE'), `${name}-index.yaml`));
    if (context.checkMode || (hasIndex && !args.force_update)) return unchanged;
    return { ...unchanged, ...outputOf(await helm.run({ words: 'repo update', operands: [name] })) };
  }),
);

async function conclude(helm: Helm, ran: Ran, description: string): Promise<ModuleResult> {
  if (ran.rc !== 0) throw helm.failure(ran);
  await noteLocalChange(helm, description);
  return { changed: true, ...outputOf(ran) };
}

/** What the task does not mention stays as it is stored, unless it forces the update. */
function wantedRepository(args: Arguments, stored: Repository | undefined, { context }: Helm): Repository {
  const [url, loginInUrl] = splitLogin(args.repo_url ?? '', context);
  const kept = args.force_update ? undefined : stored;
  if (kept && bare(kept.url) !== bare(url)) {
    throw new ModuleFailure(
      `Repository already have a repository named ${args.repo_name}, at ${kept.url}. Set force_update to replace it.`,
    );
  }
  const { repo_username: username, repo_password: password = '' } = args;
  const flags = {
    ...kept?.flags,
    ...(args.pass_credentials && { 'pass-credentials': true }),
    ...(args.insecure_skip_tls_verify && { 'insecure-skip-tls-verify': true }),
  };
  // Helm drops the end of the line that it reads.
  const login = username ? ([username, password.replace(/\r?\n$/, '')] as const) : undefined;
  return { url, login: login ?? loginInUrl ?? kept?.login, flags };
}

function repositoryOf(entry: JsonObject, { context }: Helm): Repository {
  const [url, loginInUrl] = splitLogin(textAt(entry, 'url') ?? '', context);
  const username = textAt(entry, 'username');
  const flags = Object.fromEntries(
    Object.entries(ENTRY_KEYS).map(([flag, key]) => [
      flag,
      typeof entry[key] === 'string' ? entry[key] : entry[key] === true,
    ]),
  );
  return { url, login: username ? [username, textAt(entry, 'password') ?? ''] : loginInUrl, flags };
}

function isSame(stored: Repository, wanted: Repository): boolean {
  return (
    bare(stored.url) === bare(wanted.url) &&
    stored.login?.join('\n') === wanted.login?.join('\n') &&
    Object.entries(stored.flags).every(([name, value]) => (value || false) === (wanted.flags[name] || false))
  );
}

function bare(url: string): string {
  return url.replace(/\/+$/, '');
}
