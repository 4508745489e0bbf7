import { type ChildProcess, spawn } from 'node:child_process';
import { closeSync, mkdtempSync, openSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import type { Environment } from '../../modules/sdk/module.ts';
import { messageOf } from '../../modules/values/errors.ts';

// Both scripts wait for the end of their standard input, which comes however this process ends, SIGKILL included.
// A program leads its own process group, which the first script then kills.
const RUN_TETHERED = 'exec 4<&0 </dev/null; (read -r _ <&4; kill -s KILL 0) & exec "$@" 4<&-';
// Every program holds this script's input open too, so the folder goes only when nothing can write to it.
const REMOVE_FOLDER = 'read -r _; command -p rm -rf -- "$1"';

const LOG_LINES = 8;

/** A private folder and the programs that run in it. Neither outlives this process. */
export class Workspace {
  readonly folder: string;
  private readonly sweeper: ChildProcess;
  private readonly swept: Promise<string>;
  private readonly programs: ChildProcess[] = [];

  constructor(prefix: string) {
    this.folder = mkdtempSync(prefix);
    this.sweeper = spawn('/bin/sh', ['-c', REMOVE_FOLDER, 'playshift-sandbox', this.folder], {
      detached: true,
      stdio: ['pipe', 'ignore', 'ignore'],
    });
    this.swept = ending(this.sweeper);
  }

  /** Starts a program. When it ends, this gives nothing for a success, or else an error with the end of its log. */
  async run(program: string, args: readonly string[], env: Environment = {}): Promise<Error | undefined> {
    const name = basename(program);
    const logFile = join(this.folder, `${name}.log`);
    const log = openSync(logFile, 'w');
    const child = spawn('/bin/sh', ['-c', RUN_TETHERED, name, program, ...args], {
      cwd: this.folder,
      env,
      detached: true,
      stdio: ['pipe', log, log, this.sweeper.stdin],
    });
    closeSync(log);
    this.programs.push(child);
    const how = await ending(child);
    if (child.exitCode === 0 || this.sweeper.stdin?.destroyed) return undefined;
    const lines = (await readFile(logFile, 'utf8').catch(messageOf)).trimEnd().split('\n');
    return new Error([`${name} ${how}. The end of its log:`, ...lines.slice(-LOG_LINES)].join('\n  '));
  }

  /** Kills the programs and removes the folder. */
  async close(): Promise<void> {
    for (const child of [...this.programs, this.sweeper]) child.stdin?.destroy();
    await this.swept;
  }
}

function ending(child: ChildProcess): Promise<string> {
  return new Promise((resolve) => {
    child.once('error', (error) => resolve(`could not start (${error.message})`));
    child.once('exit', (code, signal) => resolve(signal ? `was killed by ${signal}` : `exited with code ${code}`));
  });
}
