import { once } from 'node:events';
import type { IncomingMessage } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import type { WebSocket } from 'ws';
import { ModuleFailure } from '../../sdk/module.ts';
import { messageOf } from '../../values/errors.ts';
import type { Json } from '../../values/json.ts';
import { parseJson } from '../../values/json-parse.ts';
import type { Api } from '../client/cluster.ts';
import { ConnectionError, hasStatus } from '../client/errors.ts';
import { readRefusal } from '../client/request.ts';
import { retryDelay } from '../client/retry.ts';
import { objectsAt, type Target, textAt } from '../model/object.ts';

// Every API server and kubelet speaks this version. It cannot signal the end of standard input.
const PROTOCOL = 'v4.channel.k8s.io';
const [STDIN, STDOUT, STDERR, STATUS] = [0, 1, 2, 3];
const HANDSHAKE_MS = 35_000;
/** Keeps a load balancer from dropping a silent command, and brings a dead connection to light. */
const PING_MS = 20_000;

export interface Container {
  readonly pods: Api;
  readonly pod: Target;
  /** The server picks it if the pod has only one. */
  readonly name: string | undefined;
}

export interface Finished<Output> {
  readonly rc: number;
  readonly output: Output;
  readonly stderr: string;
}

type Chunks = AsyncIterable<Buffer>;

/** Runs a command and collects its output. */
export function execute(container: Container, command: readonly string[], input?: Chunks): Promise<Finished<Buffer>> {
  return stream(container, command, buffer, input);
}

/** Runs a command while `read` takes its standard output, to the end. If `read` throws, the command is cut off. */
export async function stream<Output>(
  container: Container,
  command: readonly string[],
  read: (stdout: Chunks) => Promise<Output>,
  input?: Chunks,
): Promise<Finished<Output>> {
  const what = `Failed to execute on pod ${container.pod.name} due to `;
  const { signal } = container.pods.cluster.context;
  const { socket, frames } = await open(container, command, input !== undefined, what);
  const cutOff = (): void => socket.terminate();
  signal.addEventListener('abort', cutOff);
  const pings = setInterval(() => socket.ping(), PING_MS);
  const [stderr, status]: [Buffer[], Buffer[]] = [[], []];
  async function* stdout(): Chunks {
    for await (const frame of frames) {
      if (frame[0] === STDOUT) yield frame.subarray(1);
      else if (frame[0] === STDERR) stderr.push(frame.subarray(1));
      else if (frame[0] === STATUS) status.push(frame.subarray(1));
    }
  }
  try {
    const [output] = await Promise.all([read(stdout()), input && feed(socket, input)]);
    signal.throwIfAborted();
    const ending = Buffer.concat(status).toString();
    if (!ending) throw new ModuleFailure(`${what}: the connection ended before the command did`, { changed: true });
    return { rc: exitCode(parseJson(ending), what), output, stderr: Buffer.concat(stderr).toString() };
  } finally {
    signal.removeEventListener('abort', cutOff);
    clearInterval(pings);
    cutOff();
  }
}

/** Connects. Only a refusal that says the command has not begun is tried again: it must never run twice. */
async function open(
  { pods, pod, name }: Container,
  command: readonly string[],
  stdin: boolean,
  what: string,
): Promise<{ socket: WebSocket; frames: Chunks }> {
  const { WebSocket, createWebSocketStream } = await import('ws');
  const { signal } = pods.cluster.context;
  const query = { command, container: name, stdin, stdout: true, stderr: true };
  const path = pods.path(pod, 'exec');
  const started = Date.now();
  for (let attempt = 0; ; attempt++) {
    const { url, options } = await pods.cluster.webSocket(path, query);
    // The types of `ws` have an outdated `checkServerIdentity`. It hands these options to `https.request` as they are.
    const socket = new WebSocket(url, PROTOCOL, {
      ...(options as object),
      handshakeTimeout: HANDSHAKE_MS,
      perMessageDeflate: false,
    });
    const frames = createWebSocketStream(socket, { readableObjectMode: true }).on('error', () => {});
    const refused = new Promise<IncomingMessage>((resolve) =>
      socket.once('unexpected-response', (_request, response) => resolve(response)),
    );
    const response = await Promise.race([refused, once(socket, 'open', { signal }).then(() => undefined)]).catch(
      (error: unknown) => {
        socket.terminate();
        throw new ConnectionError(
          `${what}: the connection to ${pods.cluster.connection.server} failed: ${messageOf(error)}`,
          undefined,
        );
      },
    );
    if (!response) return { socket, frames };
    const refusal = await readRefusal(what, { path }, response);
    socket.terminate();
    const delay = retryDelay(refusal, { attempt, stalls: 0, elapsedMs: Date.now() - started, reached: true });
    if (delay === undefined || !hasStatus(refusal, 429, 503)) throw refusal;
    await sleep(delay, undefined, { signal });
  }
}

/** Stops early if the command has ended, since its exit code then tells why. */
async function feed(socket: WebSocket, input: Chunks): Promise<void> {
  for await (const chunk of input) {
    const failure = await new Promise((resolve) => socket.send(Buffer.concat([Buffer.of(STDIN), chunk]), resolve));
    if (failure) return;
  }
}

function exitCode(status: Json, what: string): number {
  if (textAt(status, 'status') === 'Success') return 0;
  const code = Number(objectsAt(status, 'details.causes').find(({ reason }) => reason === 'ExitCode')?.message);
  if (Number.isInteger(code)) return code;
  throw new ModuleFailure(`${what}: ${textAt(status, 'message') ?? 'the command did not start'}`);
}
