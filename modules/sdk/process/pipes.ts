import { closeSync, constants, openSync, writeFileSync } from 'node:fs';
import { Socket } from 'node:net';
import { join } from 'node:path';
import { withTemporaryFolder } from '../files/temporary.ts';
import { runTool } from '../files/tool.ts';

/**
 * Node joins a child to its parent with sockets, which Linux will not open by name, so `echo > /dev/stderr` and
 * `kubectl apply -f /dev/stdin` fail. These are real pipes and files.
 */
export interface Pipe {
  readonly reader: Socket;
  /** The child's end. Close it once the child has started. */
  readonly writer: number;
}

const READ = constants.O_RDONLY | constants.O_NONBLOCK;
const BATCH = 4;
/** Descriptors of unlinked FIFOs that nobody writes to. Making one costs a process, so they are used again. */
const idle: number[] = [];

/**
 * A pipe for a child's output, or nothing where sockets will have to do. Neither serves everywhere: a pipe needs
 * /proc, `mkfifo` and a folder to write in, which macOS or a container may lack.
 */
export async function openPipe(): Promise<Pipe | undefined> {
  if (process.platform !== 'linux') return undefined;
  try {
    while (idle.length === 0) await withTemporaryFolder({}, makeFifos);
    const fifo = idle.pop();
    if (fifo === undefined) return undefined;
    const name = `/proc/self/fd/${fifo}`;
    const writer = openSync(name, constants.O_WRONLY);
    const reader = new Socket({ fd: openSync(name, READ), readable: true, writable: false });
    return { reader: reader.once('end', () => idle.push(fifo)), writer };
  } catch {
    return undefined;
  }
}

/** A descriptor from which a child can read `input`. The file behind it has no name. */
export function openInput(input: string | Uint8Array): Promise<number> {
  return withTemporaryFolder({}, (folder) => {
    const path = join(folder, 'input');
    writeFileSync(path, input, { mode: 0o600 });
    return openSync(path, 'r');
  });
}

export function closeAll(descriptors: readonly (number | undefined)[]): void {
  for (const descriptor of descriptors) if (descriptor !== undefined) closeSync(descriptor);
}

function makeFifos(folder: string): void {
  const paths = Array.from({ length: BATCH }, (_, index) => join(folder, String(index)));
  runTool(['mkfifo', '-m', '600', ...paths], {});
  idle.push(...paths.map((path) => openSync(path, READ)));
}
