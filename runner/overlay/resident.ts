// The process that serves one Ansible run. Its standard input is the listening socket, and a connection is one call.
import { existsSync } from 'node:fs';
import { createServer, type Socket } from 'node:net';
import { createSecureContext } from 'node:tls';
import { catalog } from '#generated/catalog.js';
import { Session } from '../../modules/sdk/session.ts';
import { standardErrorOf } from '../../modules/sdk/standard-error.ts';
import { answerCall } from './calls.ts';

const WATCH_INTERVAL_MS = 100;
const NEWLINE = 0x0a;

const [ansible = '', socketPath = ''] = process.argv.slice(2);
const session = new Session();
let busy = 0;
/** Those that await an answer. Any of them can print for the user, which this process cannot. */
const callers = new Set<Socket>();
standardErrorOf(session).write = (text) =>
  [...callers].find(({ writable }) => writable)?.write(`${JSON.stringify(text)}\n`);

createServer(serve).listen({ fd: 0 });
setInterval(() => isWanted() || windDown(), WATCH_INTERVAL_MS);
// Ansible is still reading the playbook, so the most used module and Node's list of authorities load at no cost.
catalog.find(({ name }) => name === 'k8s')?.load();
createSecureContext();

function serve(socket: Socket): void {
  const caller = new AbortController();
  const chunks: Buffer[] = [];
  // The caller hangs up on Ctrl-C and when the task's `timeout` passes.
  socket.on('close', () => caller.abort()).on('error', () => socket.destroy());
  socket.on('data', async (chunk) => {
    chunks.push(chunk);
    if (chunk.at(-1) !== NEWLINE) return;
    callers.add(socket.on('close', () => callers.delete(socket)));
    busy++;
    socket.end(`${await answerCall(Buffer.concat(chunks).toString(), { session, signal: caller.signal })}\n`);
    busy--;
  });
  // Until it has this greeting, the caller knows that nothing has run.
  socket.write('\n');
}

/** A worker may outlive Ansible. Its call is cut off, but may clean up: helm must end its release's operation. */
function windDown(): void {
  for (const caller of callers) caller.destroy();
  if (busy === 0) process.exit();
}

/** Ansible removes the socket's folder as it ends, unless it is killed. */
function isWanted(): boolean {
  try {
    return process.kill(Number(ansible), 0) && existsSync(socketPath);
  } catch {
    return false;
  }
}
