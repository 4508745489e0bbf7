import { once } from 'node:events';
import type { Server, Socket } from 'node:net';
import type { Readable } from 'node:stream';
import { ApiError } from '../../../modules/kubernetes/client/errors.ts';
import { errorCode } from '../../../modules/sdk/files/status.ts';
import type { Session } from '../../../modules/sdk/session.ts';
import { messageOf } from '../../../modules/values/errors.ts';
import type { Log } from '../log.ts';
import type { Address } from '../options.ts';

export interface Listener extends Address {
  /** Such as `health probes`. */
  readonly purpose: string;
  /** If the port is taken, any free one will do. */
  readonly orAnyPort?: boolean;
}

/** Serves until the session closes. Gives the port. */
export async function listen(server: Server, listener: Listener, session: Session, log: Log): Promise<number> {
  const { host, port, purpose } = listener;
  try {
    await once(server.listen({ host, port }), 'listening');
  } catch (error) {
    if (listener.orAnyPort && errorCode(error) === 'EADDRINUSE')
      return listen(server, { host, port: 0, purpose }, session, log);
    throw new Error(`Cannot serve ${purpose}: ${messageOf(error)}`);
  }
  const sockets = new Set<Socket>();
  server.on('connection', (socket) => sockets.add(socket.once('close', () => sockets.delete(socket))));
  server.on('error', (error) => log.error(`Failed to serve ${purpose}`, { error: error.message }));
  session.onClose(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  const bound = server.address();
  const taken = typeof bound === 'object' && bound ? bound.port : port;
  log.info(`Serving ${purpose}`, { host: host ?? '', port: taken });
  return taken;
}

export async function readRequest(request: Readable, limit: number): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of request.iterator({ destroyOnReturn: false })) {
    size += chunk.length;
    if (size > limit) throw new ApiError('Refused', 413, { message: `the body is longer than ${limit} bytes` });
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

export function pathOf({ url = '' }: { readonly url?: string | undefined }): string {
  return url.replace(/\?.*/, '');
}
