import { Session } from '../../../modules/sdk/session.ts';
import { runPlaybook } from '../../execute/run.ts';
import { openReports } from '../../report/reports.ts';
import { Screen } from '../../report/screen.ts';
import { readSettings } from '../../settings/settings.ts';
import type { Command, CommandLine } from '../command.ts';
import { interruptibly } from '../interruption.ts';
import { RUN_FLAGS, runOptionsOf } from '../run-flags.ts';
import { sandboxIfAsked } from '../sandbox-flags.ts';

const command: Command = {
  flags: RUN_FLAGS,
  words: [1, Number.POSITIVE_INFINITY],
  run: (line) => interruptibly((signal) => run(line, signal)),
};

export default command;

async function run(line: CommandLine, signal: AbortSignal): Promise<number> {
  const where = { cwd: process.cwd(), env: process.env };
  const options = { ...runOptionsOf(line, readSettings(where)), session: new Session() };
  const screen = new Screen(options.settings, process.env);
  const choice = {
    jsonLines: line.text('output') === 'jsonl',
    junitFile: line.text('junit'),
    slowest: line.number('slowest'),
  };
  const reports = openReports(choice, { ...options, ...where }, screen);
  const sandbox = options.list ? undefined : await sandboxIfAsked(line, signal);
  try {
    const { exitCode } = await runPlaybook({
      ...options,
      env: sandbox?.environment(process.env) ?? { ...process.env },
      signal,
      onEvent: reports.handle,
      prompt: async (question, { echo }) => {
        screen.stopLive();
        return (await import('../prompt.ts')).askTerminal(question, echo, signal);
      },
    });
    reports.finish();
    return exitCode;
  } finally {
    await sandbox?.stop();
  }
}
