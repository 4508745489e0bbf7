import { tmpdir } from 'node:os';
import { resolve } from 'node:path';
import type { KubeObject } from '../../modules/kubernetes/model/object.ts';
import type { Environment } from '../../modules/sdk/module.ts';
import { messageOf } from '../../modules/values/errors.ts';
import { type Binaries, obtainBinaries } from './binaries.ts';
import { startControlPlane } from './control-plane.ts';
import { type Confinement, type SandboxAddress, sandboxEnvironment } from './environment.ts';
import { type Furnishing, furnish } from './furnish.ts';
import { type Likeness, seedsLike } from './seed/like.ts';
import { seedsAt } from './seed/manifests.ts';
import type { Seed } from './seed/seed.ts';
import { openShift4Objects } from './stand-ins/openshift4.ts';
import { Workspace } from './workspace.ts';

export { MissingBinariesError } from './binaries.ts';

const PORT_ATTEMPTS = 3;

export interface SandboxOptions {
  /** `false` leaves pods pending. */
  readonly kubelet?: boolean | undefined;
  /** Adds the objects by which a playbook knows OpenShift 4. */
  readonly openshift?: boolean | undefined;
  /** A cluster to copy from. It is only read. */
  readonly like?: Likeness | undefined;
  /** Manifests, or folders of them, to start with. They win over the two above. */
  readonly with?: readonly string[] | undefined;
  /** As `with`, for objects that are already loaded. */
  readonly objects?: readonly KubeObject[] | undefined;
  /** Told of each step. By default that goes to standard error. */
  readonly progress?: ((text: string) => void) | undefined;
  /** Cancels the start. Once it has started, a sandbox runs until `stop`, or until this process ends. */
  readonly signal?: AbortSignal | undefined;
}

export interface Sandbox extends SandboxAddress {
  /** `base`, with the sandbox in place of every other cluster. */
  environment(base: Environment, confinement?: Confinement): Environment;
  /** Aborted, with the cause, when the sandbox stops or one of its programs dies. */
  readonly ended: AbortSignal;
  stop(): Promise<void>;
}

/** Starts a throwaway cluster. */
export async function startSandbox({
  kubelet = true,
  openshift = false,
  like,
  with: paths = [],
  objects = [],
  progress = (text) => process.stderr.write(`sandbox: ${text}\n`),
  signal = new AbortController().signal,
}: SandboxOptions = {}): Promise<Sandbox> {
  const given = [...paths.flatMap(seedsAt), ...objects.map((object) => ({ object, origin: 'an object given' }))];
  const seeds: Seed[] = [
    ...(openshift ? openShift4Objects() : []).map((object) => ({ object, origin: '--openshift' })),
    ...(like ? await seedsLike(like, progress, signal) : []),
    ...given,
  ];
  const binaries = await obtainBinaries(process.env, progress, signal);
  progress('starting etcd, kube-apiserver and kube-controller-manager');
  const started = performance.now();
  for (let attempt = 1; ; attempt++) {
    try {
      const sandbox = await boot(binaries, { seeds, kubelet, openshift }, progress, signal);
      progress(`ready at ${sandbox.server} after ${((performance.now() - started) / 1000).toFixed(1)} s`);
      return sandbox;
    } catch (error) {
      signal.throwIfAborted();
      // Another program can take a free port before ours binds it.
      if (attempt < PORT_ATTEMPTS && messageOf(error).includes('address already in use')) continue;
      throw new Error(`the sandbox did not start: ${messageOf(error)}`);
    }
  }
}

async function boot(
  binaries: Binaries,
  furnishing: Furnishing,
  progress: (text: string) => void,
  signal: AbortSignal,
): Promise<Sandbox> {
  signal.throwIfAborted();
  const workspace = new Workspace(resolve(tmpdir(), 'playshift-sandbox-'));
  const life = new AbortController();
  const stop = (): Promise<void> => {
    life.abort(new Error('the sandbox was stopped'));
    return workspace.close();
  };
  signal.addEventListener('abort', stop);
  try {
    const plane = await startControlPlane(binaries, workspace, life, progress);
    await furnish(plane, furnishing);
    life.signal.throwIfAborted();
    return {
      server: plane.server,
      kubeconfig: plane.kubeconfig,
      environment: (base, confinement) => sandboxEnvironment(plane, base, confinement),
      ended: life.signal,
      stop,
    };
  } catch (error) {
    const cause: unknown = life.signal.reason ?? error;
    await stop();
    throw cause;
  } finally {
    signal.removeEventListener('abort', stop);
  }
}
