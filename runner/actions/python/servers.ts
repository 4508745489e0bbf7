import type { Environment } from '../../../modules/sdk/module.ts';
import { readSource } from '../../../modules/sdk/paths.ts';
import type { Session } from '../../../modules/sdk/session.ts';
import type { PythonOptions } from './options.ts';
import { type Launch, PythonServer } from './server.ts';

/** The variables that an interpreter reads as it starts, which a fork cannot change. */
export const READ_BY_PYTHON = /^(PYTHON|_PYTHON|LD_|DYLD_|LC_|OPENSSL_|(LANG|LANGUAGE|HOME|VIRTUAL_ENV)$)/;
const READ_BY_ANSIBLE = /^(_?ANSIBLE_|PATH$)/;
const HOLDS_PATHS = /^(ANSIBLE_\w*(PATHS?|PLUGINS|LIBRARY|UTILS|HOME|TEMP)|PYTHON(PATH|HOME)|LD_LIBRARY_PATH)$/;
const MOST_IDLE = 4;

/** The Python processes of a lasting session. They know nothing of any run but their `Launch`. */
export class Servers {
  private readonly running = new Map<string, PythonServer>();
  private readonly users = new Map<PythonServer, Set<Session>>();

  constructor(private readonly session: Session) {
    session.onClose(() => {
      for (const server of this.users.keys()) server.close();
    });
  }

  /** A process that stays at least until `run` ends. */
  lend(launch: Launch, run: Session): PythonServer {
    const key = JSON.stringify(launch);
    const known = this.running.get(key);
    const server = known?.isAlive() ? known : new PythonServer(launch, run === this.session ? 'brief' : 'lasting');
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

/** For the process that holds Ansible's controller. It gets only the variables that Ansible's settings depend on. */
export function pluginLaunch(python: readonly string[], { env, cwd, settings: { configFile } }: PythonOptions): Launch {
  const configuration = configFile ? readSource(configFile).text : '';
  const read = pick(env, (name) => READ_BY_PYTHON.test(name) || READ_BY_ANSIBLE.test(name));
  const settings = [configuration, ...Object.values(read)].join('\n');
  const mentioned = new Set(settings.match(/(?<=\$\{?)\w+/g));
  return {
    python,
    script: 'serve_plugins.py',
    env: { ...pick(env, (name) => mentioned.has(name)), ...read, ANSIBLE_CONFIG: configFile },
    cwd: hasRelativePath(read) || settings.includes('CWD') ? cwd : undefined,
    configuration,
  };
}

/** For the process that runs modules. Ansible starts those without the flags of its own `#!` line. */
export function moduleLaunch(python: readonly string[], { env }: PythonOptions): Launch | undefined {
  const read = pick(env, (name) => READ_BY_PYTHON.test(name));
  if (hasRelativePath(read)) return undefined;
  return {
    python: python.filter((word) => !word.startsWith('-')),
    script: 'serve_modules.py',
    env: { ...read, PATH: env.PATH },
    cwd: undefined,
    configuration: '',
  };
}

function pick(env: Environment, isWanted: (name: string) => boolean): Environment {
  const names = Object.keys(env).filter(isWanted).sort();
  return Object.fromEntries(names.map((name) => [name, env[name]]));
}

function hasRelativePath(env: Environment): boolean {
  return Object.entries(env).some(([name, value]) => HOLDS_PATHS.test(name) && /(^|:)[^/~:]/.test(value ?? ''));
}
