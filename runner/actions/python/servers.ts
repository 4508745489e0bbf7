import type { Session } from '../../../modules/sdk/session.ts';
import { type Launch, PythonServer } from './server.ts';

const MOST_IDLE = 4;

/** The Python processes of a lasting session. They know nothing of any run but their `Launch`. */
export class Servers {
  private readonly running = new Map<string, PythonServer>();
  private readonly users = new Map<PythonServer, Set<Session>>();

  constructor(readonly session: Session) {
    session.onClose(() => {
      for (const server of this.users.keys()) server.close();
    });
  }

  /** A process that stays at least until `run` ends. */
  lend(launch: Launch, run: Session): PythonServer {
    const key = JSON.stringify(launch);
    const known = this.running.get(key);
    const server = known?.isAlive() ? known : new PythonServer(launch);
    const users = this.users.get(server) ?? new Set();
    // Both maps are in the order of last use.
    this.running.delete(key);
    this.running.set(key, server);
    this.users.delete(server);
    this.users.set(server, users);
    if (!users.has(run)) run.onClose(() => this.release(users, run));
    users.add(run);
    return server;
  }

  private release(users: Set<Session>, run: Session): void {
    users.delete(run);
    const idle = [...this.users].flatMap(([server, { size }]) => (size === 0 ? [server] : []));
    for (const server of idle.filter((server, index) => !server.isAlive() || index < idle.length - MOST_IDLE)) {
      server.close();
      this.users.delete(server);
    }
    for (const [key, server] of this.running) if (!this.users.has(server)) this.running.delete(key);
  }
}

export function serversOf(session: Session): Servers {
  return session.lasting(newServers);
}

function newServers(session: Session): Servers {
  return new Servers(session);
}
