import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { InputError } from '../../../modules/values/errors.ts';
import type { Finder } from './finder.ts';
import { INSTALL_ANSIBLE } from './installed.ts';
import { moduleLaunch, pluginLaunch, READ_BY_PYTHON, startingVariables } from './launches.ts';
import type { PythonOptions } from './options.ts';
import type { Launch, PythonServer } from './server.ts';
import { serversOf } from './servers.ts';
import type { Wire } from './wire.ts';
import { type Answerer, Worker } from './worker.ts';

/** A run's Python. A call takes an idle worker or a new one, so hosts run at once and plugins may nest. */
export class WorkerPool {
  private readonly idle: Worker[] = [];
  private readonly busy = new Set<Worker>();
  private isClosed = false;
  private launch: Launch | undefined;
  /** The run's own folder in the `local_tmp` of each process that has served it. */
  private readonly scratches = new Map<string, string>();

  constructor(
    private readonly finder: Finder,
    private readonly options: PythonOptions,
  ) {
    options.session.onClose(() => {
      this.isClosed = true;
      for (const worker of this.idle) worker.close();
      for (const worker of this.busy) worker.kill();
      for (const scratch of this.scratches.values()) rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
    });
  }

  async call(request: Wire[], answer: Answerer, signal: AbortSignal): Promise<Wire> {
    const worker = this.takeIdle() ?? (await this.start());
    this.busy.add(worker);
    try {
      return await worker.call(request, answer, signal);
    } finally {
      this.busy.delete(worker);
      this.idle.push(worker);
    }
  }

  /** What warm.py needs to run modules in forks. Without it, each starts an interpreter. */
  async warmModules(): Promise<object | null> {
    const { session } = this.options;
    this.checkOpen();
    const launch = moduleLaunch(this.python(), this.options);
    if (!launch) return null;
    const { ready, socket } = serversOf(session).lend(launch, session);
    // The two processes load side by side.
    this.pluginServer();
    const warm = { socket, pattern: READ_BY_PYTHON.source, env: startingVariables(launch.env) };
    return ready.then(
      () => warm,
      () => null,
    );
  }

  private takeIdle(): Worker | undefined {
    for (let worker = this.idle.pop(); worker; worker = this.idle.pop()) {
      if (worker.isAlive && worker.generation === this.generation()) return worker;
      worker.close();
    }
    return undefined;
  }

  private async start(): Promise<Worker> {
    const { ready, socket } = this.pluginServer();
    const parent = await ready;
    this.checkOpen();
    // A cleaner of old files may have visited since a lasting process made it.
    mkdirSync(parent, { recursive: true, mode: 0o700 });
    const scratch = this.scratches.get(parent) ?? mkdtempSync(join(parent, 'run-'));
    this.scratches.set(parent, scratch);
    return new Worker(socket, this.setup(scratch), this.generation());
  }

  private pluginServer(): PythonServer {
    const { session } = this.options;
    this.checkOpen();
    this.launch ??= pluginLaunch(this.python(), this.options);
    return serversOf(session).lend(this.launch, session);
  }

  /** A task that timed out may still be on its way here, and nobody would end what it started. */
  private checkOpen(): void {
    if (this.isClosed) throw new Error('the run has ended');
  }

  private python(): readonly string[] {
    const { ansible } = this.finder;
    if (!ansible) throw new InputError(`it is written in Python and needs Ansible. ${INSTALL_ANSIBLE}`);
    return ansible.python;
  }

  /** Changes when a playbook or role is loaded, whose plugins the workers so far do not know. */
  private generation(): string {
    return `${this.finder.own.folders.size} ${this.options.collections.roots()}`;
  }

  /** All that a fork learns of the run. */
  private setup(scratch: string): object {
    const { own } = this.finder;
    const { settings, collections, vaultPasswords, cwd, env } = this.options;
    const roots = collections.roots();
    const kinds = ['module', 'action', 'filter', 'test', 'lookup'] as const;
    return {
      cwd,
      env,
      scratch,
      folders: [...own.folders],
      paths: Object.fromEntries(kinds.map((kind) => [kind, own.configured(kind)])),
      playbooks: roots.slice(0, roots.length - settings.collectionsPath.length).map((root) => dirname(root)),
      verbosity: settings.verbosity,
      passwords: vaultPasswords,
    };
  }
}
