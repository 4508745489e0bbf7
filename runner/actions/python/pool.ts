import { dirname } from 'node:path';
import { InputError } from '../../../modules/values/errors.ts';
import type { Finder } from './finder.ts';
import { INSTALL_ANSIBLE } from './installed.ts';
import type { PythonOptions } from './options.ts';
import { PythonServer } from './server.ts';
import type { Wire } from './wire.ts';
import { type Answerer, Worker } from './worker.ts';

/** A run's Python. A call takes an idle worker or a new one, so hosts run at once and plugins may nest. */
export class WorkerPool {
  private server: PythonServer | undefined;
  private readonly idle: Worker[] = [];
  private readonly busy = new Set<Worker>();

  constructor(
    private readonly finder: Finder,
    private readonly options: PythonOptions,
  ) {
    options.session.onClose(() => {
      for (const worker of this.idle) worker.close();
      for (const worker of this.busy) worker.kill();
      this.server?.close();
    });
  }

  async call(request: Wire[], answer: Answerer, signal: AbortSignal): Promise<Wire> {
    const worker = await this.take();
    this.busy.add(worker);
    try {
      return await worker.call(request, answer, signal);
    } finally {
      this.busy.delete(worker);
      this.idle.push(worker);
    }
  }

  private async take(): Promise<Worker> {
    const setup = this.setup();
    for (let worker = this.idle.pop(); worker; worker = this.idle.pop()) {
      if (worker.isAlive && worker.setup === setup) return worker;
      worker.close();
    }
    const { ansible } = this.finder;
    if (!ansible) throw new InputError(`it is written in Python and needs Ansible. ${INSTALL_ANSIBLE}`);
    if (!this.server?.isAlive) {
      this.server?.close();
      this.server = new PythonServer(ansible.python, this.options);
    }
    const { ready, socket } = this.server;
    await ready;
    return new Worker(socket, setup);
  }

  private setup(): string {
    const { own } = this.finder;
    const { settings, collections, vaultPasswords } = this.options;
    const roots = collections.roots();
    const kinds = ['module', 'action', 'filter', 'test', 'lookup'] as const;
    return JSON.stringify({
      folders: [...own.folders],
      paths: Object.fromEntries(kinds.map((kind) => [kind, own.configured(kind)])),
      playbooks: roots.slice(0, roots.length - settings.collectionsPath.length).map((root) => dirname(root)),
      verbosity: settings.verbosity,
      passwords: vaultPasswords,
    });
  }
}
