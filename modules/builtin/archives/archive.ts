import type { Arguments } from '#generated/specs/unarchive.js';
import type { Finished } from '../../sdk/process/run.ts';

/** One call of `unarchive`, with absolute paths. */
export interface Unpacking {
  readonly path: string;
  readonly dest: string;
  readonly args: Arguments;
  run(argv: readonly string[]): Promise<Finished>;
}

export interface Archive {
  readonly handler: string;
  /** What would be unpacked, by its names in `dest`. */
  readonly members: readonly string[];
  /** The command that unpacks it. */
  readonly command: readonly string[];
  /** A line for each way in which `dest` differs from it. */
  differences(): Promise<string[]>;
}

export function unreadable(program: string, { stderr, stdout }: Finished): string {
  return `Command "${program}" could not handle archive: ${(stderr || stdout).trim()}`;
}
