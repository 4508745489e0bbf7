export interface Flag {
  readonly type: 'string' | 'boolean' | 'number' | 'count';
  readonly describe: string;
  readonly alias?: string | readonly string[];

  readonly choices?: readonly string[];
}

/** A parsed command line. Flags go by their long names. */
export interface CommandLine {
  /** The words that are not flags, those after `--` too. */
  readonly words: readonly string[];
  readonly commands: ReadonlyMap<string, CommandEntry>;
  flag(name: string): boolean;
  number(name: string): number | undefined;
  text(name: string): string | undefined;
  texts(name: string): string[];
}

/** One file in commands/. `run` gives the exit code. */
export interface Command {
  readonly flags?: Readonly<Record<string, Flag>>;
  /** How many words it takes, at least and at most. */
  readonly words: readonly [least: number, most: number];
  /** Everything from the first word on belongs to another program. */
  readonly wrapsCommand?: boolean;
  /** As in Go's programs, a flag's value may start with a dash, and `=True` or `=1` is true. */
  readonly goFlags?: boolean;
  run(line: CommandLine): Promise<number>;
}

export interface CommandEntry {
  readonly usage: string;
  readonly summary: string;
  load(): Promise<{ default: Command }>;
}
