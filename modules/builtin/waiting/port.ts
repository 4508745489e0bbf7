import { once } from 'node:events';
import { connect } from 'node:net';
import type { Match, Pattern } from '../../values/regex/index.ts';
import { patiently } from '../../values/regex/patience.ts';

export interface PortProbe {
  readonly host: string;
  readonly port: number;
  readonly connectMs: number;
  /** What the port must send, and how long to listen for it. */
  readonly expected?: { readonly pattern: Pattern; readonly listenMs: number } | undefined;
}

const MAX_HEARD = 1 << 20;

/** Whether a port accepts a connection or, if something is expected of it, the match. */
export async function probePort(
  { host, port, connectMs, expected }: PortProbe,
  signal: AbortSignal,
): Promise<boolean | Match> {
  const socket = connect({ host, port }).on('error', () => undefined);
  const giveUp = (): void => void socket.destroy(new Error('given up'));
  let timer = setTimeout(giveUp, connectMs);
  signal.addEventListener('abort', giveUp);
  try {
    await once(socket, 'connect');
    if (!expected) return true;
    clearTimeout(timer);
    timer = setTimeout(giveUp, expected.listenMs);
    let heard = '';
    for await (const text of socket.setEncoding('utf8')) {
      heard = heard.slice(-MAX_HEARD) + text;
      const match = await patiently({ signal }, () => expected.pattern.search(heard));
      if (match) return match;
    }
    return false;
  } catch (error) {
    if (error === socket.errored) return false;
    throw error;
  } finally {
    clearTimeout(timer);
    signal.removeEventListener('abort', giveUp);
    socket.destroy();
  }
}
