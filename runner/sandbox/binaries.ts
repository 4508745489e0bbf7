import { mkdirSync, renameSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import type { Environment } from '../../modules/sdk/module.ts';
import { findProgram } from '../../modules/sdk/process/find-program.ts';
import { messageOf } from '../../modules/values/errors.ts';
import { Workspace } from './workspace.ts';

const KUBERNETES_VERSION = '1.34';
const PACKAGES = [`kubernetes-server=${KUBERNETES_VERSION}`, 'etcd'];
const INSTALLERS = ['micromamba', 'mamba', 'conda'];

export interface Binaries {
  readonly etcd: string;
  readonly apiServer: string;
  readonly controllerManager: string;
}

/** One way to get the programs. */
interface Source {
  readonly name: string;
  /** Puts them into `bin` under `staged`. */
  fill(staged: string, workspace: Workspace): Promise<void>;
}

/** The cluster's programs can be neither found nor installed. The message says how to get them. */
export class MissingBinariesError extends Error {
  constructor(cause: string) {
    super(`the sandbox needs etcd, kube-apiserver and kube-controller-manager, and ${cause}
To get them, do one of these:
  - Install micromamba, mamba or conda. playshift then fetches ${PACKAGES.join(' and ')} from conda-forge.
  - On Linux without those, set PLAYSHIFT_DOWNLOAD_MIRROR to a mirror of the Kubernetes and etcd releases.
  - Put the three programs on PATH, or in the folder that KUBEBUILDER_ASSETS names.`);
  }
}

/** Finds the cluster's programs, or installs them into the user's cache. */
export async function obtainBinaries(
  env: Environment,
  progress: (text: string) => void,
  signal: AbortSignal,
): Promise<Binaries> {
  const prefix = join(cacheFolder(env), 'playshift', `kubernetes-${KUBERNETES_VERSION}`);
  const path = env.PATH?.split(delimiter) ?? [];
  const folders = [env.KUBEBUILDER_ASSETS, ...path, join(prefix, 'bin')];
  const found = findBinaries(folders);
  if (found) return found;
  const source = condaForge(path, env) ?? (await ownReleases(env, progress, signal));
  if (!source) throw new MissingBinariesError('they are not all installed.');
  progress(`installing Kubernetes ${KUBERNETES_VERSION} and etcd from ${source.name} into ${prefix} (only this once)`);
  await install(source, prefix, signal);
  const installed = findBinaries(folders);
  if (!installed) throw new MissingBinariesError(`not all of them came from ${source.name}.`);
  return installed;
}

export function cacheFolder(env: Environment): string {
  return resolve(env.XDG_CACHE_HOME || join(env.HOME || homedir(), '.cache'));
}

function findBinaries(folders: readonly (string | undefined)[]): Binaries | undefined {
  const etcd = findProgram('etcd', folders);
  const apiServer = findProgram('kube-apiserver', folders);
  const controllerManager = findProgram('kube-controller-manager', folders);
  return etcd && apiServer && controllerManager ? { etcd, apiServer, controllerManager } : undefined;
}

function condaForge(path: readonly string[], env: Environment): Source | undefined {
  const installer = INSTALLERS.map((name) => findProgram(name, path)).find(Boolean);
  if (!installer) return undefined;
  return {
    name: 'conda-forge',
    async fill(staged, workspace) {
      const args = ['create', '--yes', '--prefix', staged, '--override-channels', '--channel', 'conda-forge'];
      const failure = await workspace.run(installer, [...args, ...PACKAGES], env);
      if (failure) throw failure;
    },
  };
}

async function ownReleases(
  env: Environment,
  progress: (text: string) => void,
  signal: AbortSignal,
): Promise<Source | undefined> {
  const { downloadPrograms, releasesFor } = await import('./download.ts');
  const releases = releasesFor(env);
  if (!releases) return undefined;
  return {
    name: 'their releases',
    async fill(staged) {
      mkdirSync(join(staged, 'bin'), { recursive: true });
      await downloadPrograms(releases, join(staged, 'bin'), { env, signal, progress });
    },
  };
}

/** Installs beside `prefix` and renames, so that an interrupted or simultaneous installation is never half seen. */
async function install(source: Source, prefix: string, signal: AbortSignal): Promise<void> {
  mkdirSync(dirname(prefix), { recursive: true });
  const workspace = new Workspace(`${prefix}-installing-`);
  const cancel = (): Promise<void> => workspace.close();
  signal.addEventListener('abort', cancel);
  try {
    const staged = join(workspace.folder, 'prefix');
    await source.fill(staged, workspace).catch((error: unknown) => {
      if (!signal.aborted) throw new MissingBinariesError(`installing them failed: ${messageOf(error)}`);
    });
    signal.throwIfAborted();
    if (!findBinaries([join(staged, 'bin')]) || findBinaries([join(prefix, 'bin')])) return;
    rmSync(prefix, { recursive: true, force: true });
    renameSync(staged, prefix);
  } finally {
    signal.removeEventListener('abort', cancel);
    await workspace.close();
  }
}
