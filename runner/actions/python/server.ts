import { spawn } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import type { Environment } from '../../../modules/sdk/module.ts';
import { InputError } from '../../../modules/values/errors.ts';
import { BRIDGE } from '../../installation.ts';

/** All that a Python process is started with. Runs for which this is equal share the process. */
export interface Launch {
  readonly python: readonly string[];
  readonly script: 'serve_plugins.py' | 'serve_modules.py';
  /** A `lasting` process serves many runs, and loads more in advance to spare each the time. */
  readonly lifetime: 'lasting' | 'brief';
  readonly env: Environment;
  readonly cwd: string | undefined;
  /** The text of ansible.cfg, which is read once. */
  readonly configuration?: string;
}

/** A Python process that loads part of Ansible once, and forks for each connection to its socket. */
export class PythonServer {
  readonly socket: string;
  /** The line that it prints once it listens. Rejects if it ends first. */
  readonly ready: Promise<string>;
  readonly isAlive: () => boolean;
  /** Python ends when its standard input does, so it also ends if playshift is killed. */
  readonly close: () => void;

  constructor({ python: [program = '', ...flags], script, lifetime, env, cwd }: Launch) {
    // A socket's path may have about a hundred bytes.
    const folder = mkdtempSync(join(tmpdir().length < 70 ? tmpdir() : '/tmp', 'playshift-'));
    this.socket = join(folder, 'python');
    // A run waits for this start, and loading execa would add to it.
    const child = spawn(program, [...flags, join(BRIDGE, script), this.socket, lifetime], {
      cwd: cwd ?? BRIDGE,
      env,
      detached: true,
    });
    let printed = '';
    const keep = (text: string): void => {
      printed = (printed + text).slice(-2000);
    };
    child.stderr.setEncoding('utf8').on('data', keep);
    this.ready = new Promise((resolve, reject) => {
      createInterface({ input: child.stdout }).once('line', (line) => {
        // From here on, what it prints comes from a run's plugins.
        child.stderr.off('data', keep).resume();
        resolve(line);
      });
      const fail = (cause: string): void => reject(new InputError(`${program} could not load Ansible: ${cause}`));
      child.on('error', ({ message }) => fail(message));
      child.on('close', (exitCode, signal) =>
        fail(printed.trim().split('\n').at(-1) || `it ended with ${signal ?? exitCode}`),
      );
    });
    // Whoever needs the process hears of its failure.
    this.ready.catch(() => undefined);
    this.isAlive = () => child.pid !== undefined && child.exitCode === null && child.signalCode === null;
    this.close = () => {
      for (const stream of child.stdio) stream?.destroy();
      child.unref();
      rmSync(folder, { recursive: true, force: true });
    };
  }
}
