import { type ChildProcess, spawn } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { InputError } from '../../../modules/values/errors.ts';
import { BRIDGE } from '../../installation.ts';
import type { Surroundings } from '../../settings/settings.ts';

/** The one Python process. It loads Ansible once, and forks a worker for each connection to its socket. */
export class PythonServer {
  readonly socket: string;
  /** Rejects if Python ends before it listens. */
  readonly ready: Promise<void>;
  private readonly child: ChildProcess;
  private readonly folder: string;
  private printed = '';

  constructor([program = '', ...flags]: readonly string[], { cwd, env }: Surroundings) {
    // A socket's path may have about a hundred bytes.
    this.folder = mkdtempSync(join(tmpdir().length < 70 ? tmpdir() : '/tmp', 'playshift-'));
    this.socket = join(this.folder, 'python');
    this.child = spawn(program, [...flags, join(BRIDGE, 'start.py'), this.socket], { cwd, env, detached: true });
    this.child.stderr?.setEncoding('utf8').on('data', (text: string) => {
      this.printed = (this.printed + text).slice(-2000);
    });
    this.ready = new Promise((resolve, reject) => {
      const fail = (cause: string): void => reject(new InputError(`${program} could not load Ansible: ${cause}`));
      this.child.stdout?.once('data', () => resolve());
      this.child.on('error', ({ message }) => fail(message));
      this.child.on('close', (code, signal) =>
        fail(this.printed.trim().split('\n').at(-1) || `it ended with ${signal ?? code}`),
      );
    });
  }

  get isAlive(): boolean {
    return this.child.pid !== undefined && this.child.exitCode === null && this.child.signalCode === null;
  }

  /** Python ends when its standard input does, so it also ends if playshift is killed. */
  close(): void {
    for (const stream of this.child.stdio) stream?.destroy();
    this.child.unref();
    rmSync(this.folder, { recursive: true, force: true });
  }
}
