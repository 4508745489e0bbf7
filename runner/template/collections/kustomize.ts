import { basename, delimiter, resolve } from 'node:path';
import { findProgram } from '../../../modules/sdk/process/find-program.ts';
import { runProcess } from '../../../modules/sdk/process/run.ts';
import { InputError, messageOf } from '../../../modules/values/errors.ts';
import { splitShell } from '../../../modules/values/shell.ts';
import { str } from '../../../modules/values/text.ts';
import { isDict, type Value } from '../../../modules/values/value.ts';
import { flagOption } from '../lookups/options.ts';
import type { Lookup } from '../plugins.ts';
import { bind } from '../signature.ts';

const OPTIONS = { dir: null, binary_path: null, opt_dirs: null, enable_helm: false, environment: null };

/** The YAML that `kustomize build`, or else `kubectl kustomize`, gives for a folder. */
export const kustomize: Lookup = async (terms, named, { surroundings }) => {
  // As in kubernetes.core, a relative path starts where the command was run, not at the playbook.
  const { cwd, env, signal, warn } = surroundings;
  const options = bind(OPTIONS, [], named);
  if (terms.length > 0) warn('The kustomize lookup ignores its terms: name the folder with dir=');
  const extra = [options.opt_dirs ?? []].flat().map((folder) => resolve(cwd, str(folder)));
  const folders = [...extra, ...(env.PATH?.split(delimiter) ?? [])];
  const program = options.binary_path
    ? str(options.binary_path)
    : (findProgram('kustomize', folders) ?? findProgram('kubectl', folders));
  if (!program)
    throw new InputError('Failed to find required executable: neither kustomize nor kubectl is on PATH or in opt_dirs');
  const folder = str(options.dir ?? '.').replace(/^-/, './-');
  const verb = basename(program).includes('kustomize') ? 'build' : 'kustomize';
  const argv = [program, verb, folder, ...(flagOption(options.enable_helm) ? ['--enable-helm'] : [])];
  const { rc, stdout, stderr } = await runProcess(argv, {
    env: { ...env, ...variables(options.environment) },
    cwd,
    signal,
  }).catch((error: unknown) => Promise.reject(new InputError(`could not run ${program}: ${messageOf(error)}`)));
  if (rc !== 0) throw new InputError(`kustomize command failed with exit code: ${rc}, error: ${stderr.trim()}`);
  if (stderr.trim()) warn(`kustomize: ${stderr.trim()}`);
  return [stdout];
};

/** A dict, or text such as `A=1 B=2`. */
function variables(environment: Value): Record<string, string> {
  if (isDict(environment)) return Object.fromEntries([...environment].map((pair) => pair.map(str)));
  const pairs = splitShell(str(environment ?? '')).map((word) => {
    const at = word.indexOf('=');
    if (at < 1) throw new InputError('environment must be a dict, or NAME=value pairs with spaces between them');
    return [word.slice(0, at), word.slice(at + 1)];
  });
  return Object.fromEntries(pairs);
}
