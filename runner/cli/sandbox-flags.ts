import { InputError } from '../../modules/values/errors.ts';
import type { Sandbox, SandboxOptions } from '../sandbox/sandbox.ts';
import type { CommandLine, Flag } from './command.ts';

/** The flags that say what a sandbox starts with, for every command that starts one. */
export const SANDBOX_FLAGS = {
  with: { type: 'string', describe: 'Start the sandbox with these manifests, status included: a file or a folder' },
  like: { type: 'string', describe: "Start the sandbox with the CRDs of this kubeconfig context's cluster" },
  'like-namespace': {
    type: 'string',
    describe: "With --like, also copy these namespaces' objects, without Secrets' values",
  },
  openshift: { type: 'boolean', describe: 'Start the sandbox as OpenShift 4, with a ClusterVersion and catalogs' },
} as const satisfies Record<string, Flag>;

export function sandboxOptionsOf(line: CommandLine): Pick<SandboxOptions, 'with' | 'like' | 'openshift'> {
  const context = line.text('like');
  const namespaces = line
    .texts('like-namespace')
    .flatMap((text) => text.split(',').flatMap((name) => name.trim() || []));
  if (context === '') throw new InputError('--like needs the name of a context');
  if (!context && namespaces.length > 0) throw new InputError('--like-namespace needs --like CONTEXT');
  return {
    with: line.texts('with'),
    like: context ? { context, namespaces } : undefined,
    openshift: line.flag('openshift'),
  };
}

/** The sandbox of a command that has `--sandbox`. Without that flag the others are refused: the run would be real. */
export async function sandboxIfAsked(
  line: CommandLine,
  signal: AbortSignal,
  objects: SandboxOptions['objects'] = [],
): Promise<Sandbox | undefined> {
  const options = sandboxOptionsOf(line);
  if (line.flag('sandbox'))
    return (await import('../sandbox/sandbox.ts')).startSandbox({ ...options, objects, signal });
  const given =
    (options.with?.length && '--with') || (options.like && '--like') || (options.openshift && '--openshift');
  if (given) throw new InputError(`${given} needs --sandbox`);
  return undefined;
}

export function showHowToReach(sandbox: Sandbox): void {
  process.stderr.write('sandbox: paste these lines into another shell. Ctrl-C here removes the cluster.\n');
  process.stdout.write(`unset $(env | sed -n 's/^\\(K8S_AUTH_[A-Za-z0-9_]*\\)=.*/\\1/p') KUBECONFIG\n`);
  for (const [name, value = ''] of Object.entries(sandbox.environment({}, { allowLoopback: true }))) {
    process.stdout.write(`export ${name}='${value.replaceAll("'", "'\\''")}'\n`);
  }
}
