import { mkdirSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { withTemporaryFolder } from '../../sdk/files/temporary.ts';
import { type Environment, type ModuleContext, ModuleFailure } from '../../sdk/module.ts';
import { findOnPath, findProgram } from '../../sdk/process/find-program.ts';
import { type Finished, runProcess } from '../../sdk/process/run.ts';
import { InputError } from '../../values/errors.ts';
import { joinShell } from '../../values/shell.ts';
import { Privacy } from './privacy.ts';

/** A helm command: `words` such as `repo add`, then flags, then operands, which are never taken for flags. */
export interface Command {
  readonly words: string;
  /** `false` and `undefined` leave a flag out, and a list repeats it. */
  readonly flags?: Flags;
  readonly operands?: readonly string[];
  readonly input?: string | undefined;
  readonly env?: Environment | undefined;
  /** Helm has no clean way out of this command, so an interrupted task lets it finish. */
  readonly uninterruptible?: boolean;
}

export type Flags = Readonly<Record<string, string | number | boolean | readonly string[] | undefined>>;

export interface Ran extends Finished {
  readonly command: string;
}

const HOW_TO_INSTALL =
  'Install Helm 3 or 4, as https://helm.sh/docs/intro/install/ describes (for example `brew install helm`), ' +
  'or give its path as binary_path.';

/** Lends the user's helm, with a private folder that is removed afterwards. */
export function withHelm<Result>(
  binaryPath: string | undefined,
  context: ModuleContext,
  use: (helm: Helm) => Promise<Result>,
): Promise<Result> {
  const binary = findExecutable(binaryPath || 'helm', context);
  if (!binary) {
    const problem = binaryPath ? `binary_path '${binaryPath}' is not a program.` : 'There is no helm on PATH.';
    throw new InputError(`${problem} ${HOW_TO_INSTALL}`);
  }
  return withTemporaryFolder(context.env, (folder) => use(new Helm(binary, context, resolve(folder))));
}

/** A program by its path, or by its name on `PATH`. */
export function findExecutable(written: string, { env, cwd }: ModuleContext): string | undefined {
  return written.includes('/') ? findProgram(written, [cwd]) : findOnPath(written, env);
}

const versions = (): Map<string, readonly number[]> => new Map();

export class Helm {
  readonly privacy = new Privacy();
  /** Called before the first command, to give variables for all of them. */
  prepare: (() => Promise<Environment>) | undefined;
  private prepared: Promise<Environment> | undefined;
  private files = 0;

  constructor(
    readonly binary: string,
    readonly context: ModuleContext,
    private readonly folder: string,
  ) {}

  /** A new path in the private folder. */
  path(name: string): string {
    return join(this.folder, `${++this.files}-${name}`);
  }

  /** Writes a private file, at a new path unless given one. */
  write(name: string, content: string | Uint8Array, path = this.path(name)): string {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content, { mode: 0o600 });
    return path;
  }

  /** Runs a command that must succeed. */
  async run(command: Command): Promise<Ran> {
    const ran = await this.attempt(command);
    if (ran.rc !== 0) throw this.failure(ran);
    return { ...ran, stderr: this.privacy.scrub(ran.stderr) };
  }

  /** Runs a command that may fail. What it printed may quote the values. */
  async attempt(command: Command): Promise<Ran> {
    const { cwd, signal } = this.context;
    signal.throwIfAborted();
    this.prepared ??= this.prepare?.();
    const finished = await runProcess(this.argv(command), {
      // With HELM_DEBUG, helm prints the values.
      env: { ...this.context.env, HELM_DEBUG: undefined, ...(await this.prepared), ...command.env },
      cwd,
      input: command.input,
      signal: command.uninterruptible ? new AbortController().signal : signal,
      // Asked to stop, helm marks the release as failed, or rolls it back. Killed, it would leave it pending.
      patient: true,
    });
    return { ...finished, command: this.describe(command) };
  }

  /** The error for a command that failed, in kubernetes.core's words, which playbooks test for. */
  failure(ran: Ran, details: readonly string[] = []): ModuleFailure {
    const { rc, command } = ran;
    const [stdout, stderr] = [this.privacy.scrub(ran.stdout), this.privacy.scrub(ran.stderr)];
    const message = `Failure when executing Helm command. Exited ${rc}.\nstdout: ${stdout}\nstderr: ${stderr}`;
    return new ModuleFailure(message + details.join('\n'), { command, stdout, stderr, rc });
  }

  describe(command: Command): string {
    return joinShell(this.argv(command));
  }

  async isAtLeast(major: number, minor = 0): Promise<boolean> {
    const known = this.context.session.shared(versions);
    const key = `${this.binary} ${statSync(this.binary).ctimeMs}`;
    if (!known.has(key)) known.set(key, await this.version());
    const [hasMajor = 0, hasMinor = 0] = known.get(key) ?? [];
    return hasMajor > major || (hasMajor === major && hasMinor >= minor);
  }

  /** Where helm keeps things, by the names of `helm env`. */
  async settings(): Promise<(name: string) => string> {
    const { stdout } = await this.run({ words: 'env' });
    const all = new Map(Array.from(stdout.matchAll(/^(\w+)="(.*)"$/gm), ([, name, value]) => [name, value]));
    return (name) => {
      const value = all.get(name);
      if (!value) throw new Error(`${this.binary} env does not give ${name}. ${HOW_TO_INSTALL}`);
      return resolve(this.context.cwd, value);
    };
  }

  private async version(): Promise<number[]> {
    const { stdout } = await this.attempt({ words: 'version', flags: { short: true } });
    const version = /v(\d+)\.(\d+)/.exec(stdout)?.slice(1).map(Number) ?? [];
    if ((version[0] ?? 0) < 3) throw new InputError(`${this.binary} is not Helm 3 or 4. ${HOW_TO_INSTALL}`);
    return version;
  }

  private argv({ words, flags = {}, operands = [] }: Command): string[] {
    const options = Object.entries(flags).flatMap(([name, value]) => {
      if (value === undefined || value === false || value === '') return [];
      return value === true ? [`--${name}`] : [value].flat().map((one) => `--${name}=${one}`);
    });
    const guard = operands.some((operand) => operand.startsWith('-')) ? ['--'] : [];
    return [this.binary, ...words.split(' '), ...options, ...guard, ...operands];
  }
}

/** The keys that every result has for its command. */
export function outputOf({ command, stdout, stderr }: Omit<Ran, 'rc'>): Omit<Ran, 'rc'> {
  return { command, stdout, stderr };
}
