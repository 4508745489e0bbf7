import { connect } from 'node:net';
import type { Match, Pattern } from '../../values/regex/index.ts';

export interface PortProbe {
  readonly host: string;
  readonly port: number;
  readonly connectMs: number;
  /** What the port must send, and how long to listen for it. */
  readonly expected?: { readonly pattern: Pattern; readonly listenMs: number } | undefined;
}

const MAX_HEARD = 1 << 20;

/** Whether a port accepts a connection or, if something is expected of it, the match. */
export function probePort(
  { host, port, connectMs, expected }: PortProbe,
  signal: AbortSignal,
): Promise<boolean | Match> {
  return new Promise((resolve) => {
    const socket = connect({ host, port });
    const giveUp = (): void => finish(false);
    let timer = setTimeout(giveUp, connectMs);
    const finish = (outcome: boolean | Match): void => {
      clearTimeout(timer);
      signal.removeEventListener('abort', giveUp);
      socket.destroy();
      resolve(outcome);
    };
    signal.addEventListener('abort', giveUp);
    socket
      .on('error', giveUp)
      .on('close', giveUp)
      .on('connect', () => {
        if (!expected) return finish(true);
        clearTimeout(timer);
        timer = setTimeout(giveUp, expected.listenMs);
        let heard = '';
        socket.setEncoding('utf8').on('data', (text) => {
          heard = heard.slice(-MAX_HEARD) + text;
          const match = expected.pattern.search(heard);
          if (match) finish(match);
        });
      });
  });
}
