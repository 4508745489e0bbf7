import { once } from 'node:events';
import { Socket } from 'node:net';
import type { Readable } from 'node:stream';
import { finished } from 'node:stream/promises';
import { setImmediate } from 'node:timers/promises';
import { errorCode } from '../../sdk/files/status.ts';
import type { Environment } from '../../sdk/module.ts';
import type { StandardError } from '../../sdk/standard-error.ts';
import { messageOf } from '../../values/errors.ts';
import type { Json, JsonObject } from '../../values/json.ts';
import { textAt } from '../model/object.ts';

export interface ExecPlugin {
  readonly apiVersion: string;
  readonly command: string;
  readonly args: readonly string[];
  readonly env: Environment;
  readonly cwd: string;
  readonly prompts: StandardError;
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
/** A background child, such as a browser, may hold the plugin's output open for ever. */
const LINGER_MS = 100;
const COMPLAINT_LENGTH = 2000;

/** Runs a kubeconfig's credential plugin. What it prints to standard output never reaches a message. */
export async function runExecPlugin(plugin: ExecPlugin, signal: AbortSignal): Promise<Credential> {
  const output = await outputOf(plugin, signal);
  let answer: Json;
  try {
    answer = JSON.parse(output);
  } catch {
    throw failure(plugin, 'did not print JSON');
  }
  const [token, cert, key, expiry] = ['token', 'clientCertificateData', 'clientKeyData', 'expirationTimestamp'].map(
    (name) => textAt(answer, `status.${name}`),
  );
  if (!token && !(cert && key)) throw failure(plugin, 'gave neither a token nor a certificate with its key');
  return { token, cert, key, expires: Date.parse(expiry ?? '') || Infinity };
}

/** Not execa, which waits for the output to close, nor `runProcess`, which would take the terminal from a prompt. */
async function outputOf(plugin: ExecPlugin, signal: AbortSignal): Promise<string> {
  const { apiVersion, command, args, cwd, cluster, installHint = '' } = plugin;
  const request = { apiVersion, kind: 'ExecCredential', spec: { interactive: false, cluster } };
  const env = { ...plugin.env, KUBERNETES_EXEC_INFO: JSON.stringify(request) };
  const { spawn } = await import('node:child_process');
  const { closeAll, openPipe } = await import('../../sdk/process/pipes.ts');
  const pipe = await openPipe();
  const child = spawn(command, args, { env, cwd, signal, stdio: ['ignore', 'pipe', pipe?.writer ?? 'pipe'] });
  closeAll([pipe?.writer]);
  const timer = setTimeout(() => child.kill(), TIMEOUT_MS);
  const [stdout, stderr] = [child.stdout, pipe?.reader ?? child.stderr];
  let [output, complaint] = ['', ''];
  stdout?.setEncoding('utf8').on('data', (text: string) => {
    output += text;
  });
  stderr?.setEncoding('utf8').on('data', (text: string) => {
    complaint = (complaint + text).slice(-COMPLAINT_LENGTH);
    // A sign-in prompt is of use only while the plugin is still waiting.
    plugin.prompts.write(text);
  });
  const [code, signalName] = await once(child, 'exit')
    .catch((error: unknown) => {
      throw failure(
        plugin,
        errorCode(error) === 'ENOENT' ? `was not found. ${installHint}` : `failed: ${messageOf(error)}`,
      );
    })
    .finally(() => {
      clearTimeout(timer);
      return Promise.all([release(stdout), release(stderr)]);
    });
  if (code !== 0) throw failure(plugin, `failed (${code ?? signalName}). ${complaint}`);
  return output;
}

/** Takes what is waiting in a stream. What comes later is dropped, and does not keep this process alive. */
async function release(stream: Readable | null): Promise<void> {
  if (!stream) return;
  await finished(stream, { writable: false, signal: AbortSignal.timeout(LINGER_MS) }).catch(() => setImmediate());
  stream.removeAllListeners('data').resume();
  if (stream instanceof Socket) stream.unref();
}

function failure({ command }: ExecPlugin, cause: string): Error {
  return new Error(`The credential plugin ${command} ${cause}`.trim());
}
