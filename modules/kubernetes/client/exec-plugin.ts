import type { Environment } from '../../sdk/module.ts';
import type { Json, JsonObject } from '../../values/json.ts';
import { textAt } from '../model/object.ts';

export interface ExecPlugin {
  readonly apiVersion: string;
  readonly command: string;
  readonly args: readonly string[];
  readonly env: Environment;
  readonly cwd: string;
  readonly installHint: string | undefined;
  /** What `provideClusterInfo` passes on. */
  readonly cluster: JsonObject | undefined;
}

export interface Credential {
  readonly token?: string | undefined;
  readonly cert?: string | undefined;
  readonly key?: string | undefined;
  /** In milliseconds since the epoch. */
  readonly expires: number;
}

const TIMEOUT_MS = 300_000;

/** Runs a kubeconfig's credential plugin. What it prints to standard output never reaches a message. */
export async function runExecPlugin(plugin: ExecPlugin, signal: AbortSignal): Promise<Credential> {
  const { apiVersion, command, args, cwd, cluster, installHint = '' } = plugin;
  const request = { apiVersion, kind: 'ExecCredential', spec: { interactive: false, cluster } };
  const env = { ...plugin.env, KUBERNETES_EXEC_INFO: JSON.stringify(request) };
  const failure = (cause: string): Error => new Error(`The credential plugin ${command} ${cause}`.trim());
  const { execFile } = await import('node:child_process');
  const output = await new Promise<string>((resolve, reject) => {
    execFile(command, args, { env, cwd, signal, timeout: TIMEOUT_MS }, (error, stdout, stderr) => {
      if (!error) resolve(stdout);
      else if (error.code === 'ENOENT') reject(failure(`was not found. ${installHint}`));
      else reject(failure(`failed (${error.code ?? error.signal}). ${stderr}`));
    }).stdin?.end();
  });
  let answer: Json;
  try {
    answer = JSON.parse(output);
  } catch {
    throw failure('did not print JSON');
  }
  const [token, cert, key, expiry] = ['token', 'clientCertificateData', 'clientKeyData', 'expirationTimestamp'].map(
    (name) => textAt(answer, `status.${name}`),
  );
  if (!token && !(cert && key)) throw failure('gave neither a token nor a certificate with its key');
  return { token, cert, key, expires: Date.parse(expiry ?? '') || Infinity };
}
