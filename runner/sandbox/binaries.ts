import { mkdirSync, renameSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import type { Environment } from '../../modules/sdk/module.ts';
import { findProgram } from '../../modules/sdk/process/find-program.ts';
import { Workspace } from './workspace.ts';

const KUBERNETES_VERSION = '1.34';
const PACKAGES = [`kubernetes-server=${KUBERNETES_VERSION}`, 'etcd'];
const INSTALLERS = ['micromamba', 'mamba', 'conda'];

export interface Binaries {
  readonly etcd: string;
  readonly apiServer: string;
  readonly controllerManager: string;
}

/** The cluster's programs can be neither found nor installed. The message says how to get them. */
export class MissingBinariesError extends Error {
  constructor(cause: string) {
    super(`the sandbox needs etcd, kube-apiserver and kube-controller-manager, and ${cause}
To get them, do one of these:
  - Install micromamba, mamba or conda. playshift then fetches ${PACKAGES.join(' and ')} from conda-forge.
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
  const installer = INSTALLERS.map((name) => findProgram(name, path)).find(Boolean);
  if (!installer) throw new MissingBinariesError('they are not all installed.');
  progress(`installing Kubernetes ${KUBERNETES_VERSION} and etcd from conda-forge into ${prefix} (only this once)`);
  await install(installer, prefix, env, signal);
  const installed = findBinaries(folders);
  if (!installed) throw new MissingBinariesError(`${installer} did not install them all.`);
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

/** Installs beside `prefix` and renames, so that an interrupted or simultaneous installation is never half seen. */
async function install(installer: string, prefix: string, env: Environment, signal: AbortSignal): Promise<void> {
  mkdirSync(dirname(prefix), { recursive: true });
  const workspace = new Workspace(`${prefix}-installing-`);
  const cancel = (): Promise<void> => workspace.close();
  signal.addEventListener('abort', cancel);
  try {
    const staged = join(workspace.folder, 'prefix');
    const args = ['create', '--yes', '--prefix', staged, '--override-channels', '--channel', 'conda-forge'];
    const failure = await workspace.run(installer, [...args, ...PACKAGES], env);
    signal.throwIfAborted();
    if (failure) throw new MissingBinariesError(`installing them failed: ${failure.message}`);
    if (!findBinaries([join(staged, 'bin')]) || findBinaries([join(prefix, 'bin')])) return;
    rmSync(prefix, { recursive: true, force: true });
    renameSync(staged, prefix);
  } finally {
    signal.removeEventListener('abort', cancel);
    await workspace.close();
  }
}
