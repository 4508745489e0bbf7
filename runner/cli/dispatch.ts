import parse from 'yargs-parser';
import { didYouMean } from '../../modules/sdk/suggest.ts';
import type { Command, CommandLine, Flag } from './command.ts';
import { COMMANDS } from './commands.ts';

const USAGE_ERROR = 2;

/** Runs a command line and gives its exit code. Only yargs' parser is loaded, unless help is to be shown. */
export async function dispatch([name = '', ...rest]: readonly string[]): Promise<number> {
  const entry = COMMANDS.get(name);
  if (!entry) {
    if (name && !name.startsWith('-')) return refuse(`unknown command '${name}'.${didYouMean(name, COMMANDS.keys())}`);
    return (await import('./help.ts')).showOverview(name);
  }
  const { default: command } = await entry.load();
  const flags: Record<string, Flag> = {
    ...command.flags,
    help: { type: 'boolean', alias: 'h', describe: 'Show help' },
  };
  const { argv, error } = parseFlags(rest, flags, command);
  if (argv.help) return (await import('./help.ts')).showCommand(name, entry, command);
  const words = argv._.map(String);
  const problem = error?.message ?? flagProblem(argv, flags);
  if (problem) return refuse(`${problem} See 'playshift ${name} --help'.`);
  if (words.length < command.words[0] || words.length > command.words[1]) {
    return refuse(`usage: playshift ${name} ${entry.usage}`);
  }
  return command.run(lineOf(argv));
}

/** Reads words that one flag's value holds, as a command line of their own. `origin` names that flag in errors. */
export function parseLine(args: readonly string[], flags: Record<string, Flag>, origin: string): CommandLine {
  const { argv, error } = parseFlags([...args], flags, {});
  const problem = error?.message ?? flagProblem(argv, flags);
  if (problem) throw new Error(`${origin}: ${problem}`);
  return lineOf(argv);
}

function lineOf(argv: parse.Arguments): CommandLine {
  const texts = (flag: string): string[] => [argv[flag] ?? []].flat().map(String);
  return {
    words: argv._.map(String),
    commands: COMMANDS,
    texts,
    text: (flag) => texts(flag).at(-1),
    flag: (flag) => texts(flag).at(-1) === 'true',
    number: (flag) => texts(flag).map(Number).at(-1),
  };
}

function parseFlags(args: string[], flags: Record<string, Flag>, command: Partial<Command>): parse.DetailedArguments {
  const named = (...types: Flag['type'][]): string[] =>
    Object.keys(flags).filter((flag) => types.some((type) => flags[flag]?.type === type));
  // As for Ansible, a word with a space in it is a value even if it starts with a dash: `--ssh-extra-args '-o A=b'`.
  const isDashedValue = (index: number): boolean =>
    !command.wrapsCommand &&
    /^-\S* /.test(args[index] ?? '') &&
    named('string').some((flag) => args[index - 1] === `--${flag}`);
  const joined = args.flatMap((word, index) =>
    isDashedValue(index) ? [] : isDashedValue(index + 1) ? `${word}=${args[index + 1]}` : word,
  );
  const switches = named('boolean').flatMap((flag) => [flag, flags[flag]?.alias ?? []].flat());
  const asTrue = (word: string, name: string): string => (switches.includes(name) ? `--${name}=true` : word);
  return parse.detailed(
    command.goFlags ? joined.map((word) => word.replace(/^--(.+)=(?:1|t|true)$/i, asTrue)) : joined,
    {
      alias: Object.fromEntries(Object.entries(flags).map(([flag, { alias = [] }]) => [flag, [alias].flat()])),
      boolean: named('boolean'),
      count: named('count'),
      string: named('string', 'number'),
      narg: Object.fromEntries(named('string', 'number').map((flag) => [flag, 1])),
      configuration: {
        'boolean-negation': false,
        'camel-case-expansion': false,
        'dot-notation': false,
        'halt-at-non-option': command.wrapsCommand ?? false,
        'nargs-eats-options': command.goFlags ?? false,
        'parse-positional-numbers': false,
        'strip-aliased': true,
      },
    },
  );
}

function flagProblem(argv: parse.Arguments, flags: Record<string, Flag>): string | undefined {
  for (const [name, given] of Object.entries(argv)) {
    if (name === '_') continue;
    const flag = Object.hasOwn(flags, name) ? flags[name] : undefined;
    const long = Object.keys(flags).map((known) => `--${known}`);
    if (!flag) return `unsupported flag ${name.length > 1 ? '--' : '-'}${name}.${didYouMean(`--${name}`, long)}`;
    for (const value of [given].flat()) {
      if (flag.type === 'number' && !/^\d+$/.test(value)) return `--${name} takes a whole number, got '${value}'.`;
      if (flag.choices?.includes(value) === false) return `--${name} takes ${flag.choices.join(', ')}, got '${value}'.`;
    }
  }
  return undefined;
}

function refuse(message: string): number {
  process.stderr.write(`playshift: ${message}\n`);
  return USAGE_ERROR;
}
