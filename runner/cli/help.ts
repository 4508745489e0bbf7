import yargs from 'yargs';
import manifest from '../../package.json' with { type: 'json' };
import type { Command, CommandEntry } from './command.ts';
import { COMMANDS } from './commands.ts';

/** Answers a command line that names no command. */
export async function showOverview(flag: string): Promise<number> {
  if (flag === '--version') return print(`playshift ${manifest.version}`);
  const help = yargs().scriptName('playshift').usage(manifest.description).version(manifest.version).wrap(100);
  for (const [name, { summary }] of COMMANDS) help.command(name, summary);
  print(await help.getHelp());
  return flag === '--help' || flag === '-h' ? 0 : 2;
}

export async function showCommand(name: string, { usage, summary }: CommandEntry, command: Command): Promise<number> {
  const help = yargs().usage(`playshift ${name} ${usage}\n\n${summary}`).version(false).wrap(100);
  return print(await help.options(command.flags ?? {}).getHelp());
}

function print(text: string): number {
  process.stdout.write(`${text}\n`);
  return 0;
}
