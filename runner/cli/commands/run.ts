import { Session } from '../../../modules/sdk/session.ts';
import type { Hold } from '../../actions/action.ts';
import { runPlaybook } from '../../execute/run.ts';
import { openReports } from '../../report/reports.ts';
import { Screen } from '../../report/screen.ts';
import { type Prompt, readSettings } from '../../settings/settings.ts';
import type { Command, CommandLine } from '../command.ts';
import { interruptibly } from '../interruption.ts';
import { RUN_FLAGS, runOptionsOf } from '../run-flags.ts';
import { sandboxIfAsked } from '../sandbox-flags.ts';
import { STACK_FLAGS } from '../stack-flags.ts';

const command: Command = {
  flags: { ...RUN_FLAGS, ...STACK_FLAGS },
  words: [1, Number.POSITIVE_INFINITY],
  run: (line) => interruptibly((signal) => run(line, signal)),
};

export default command;

async function run(line: CommandLine, signal: AbortSignal): Promise<number> {
  const where = { cwd: process.cwd(), env: process.env };
  const lender = new Session();
  const options = { ...runOptionsOf(line, readSettings(where)), session: new Session(lender) };
  const isTracked = !options.list && Object.keys(STACK_FLAGS).some((flag) => line.text(flag) !== undefined);
  const tracking = isTracked ? await import('../stack-request.ts') : undefined;
  const request = tracking?.stackRequestOf(line);
  const screen = new Screen(options.settings, process.env);
  const choice = {
    jsonLines: line.text('output') === 'jsonl',
    junitFile: line.text('junit'),
    slowest: line.number('slowest'),
  };
  const reports = openReports(choice, { ...options, ...where }, screen);
  const sandbox = options.list ? undefined : await sandboxIfAsked(line, signal);
  try {
    const env = sandbox?.environment(process.env) ?? { ...process.env };
    const prompt: Prompt = async (question, { echo }) => {
      screen.stopLive();
      return (await import('../prompt.ts')).askTerminal(question, echo, signal);
    };
    const hold: Hold = async (...request) => {
      if (!process.stdin.isTTY) return undefined;
      screen.stopLive();
      return (await import('../pause.ts')).holdAtTerminal(...request);
    };
    const whole = { ...options, env, signal, onEvent: reports.handle, prompt, hold, sparesCache: Boolean(sandbox) };
    const exitCode =
      tracking && request
        ? await (await import('../../stack/run.ts')).runTracked(
            whole,
            request,
            tracking.settingOf(lender, env, signal, reports.handle),
          )
        : (await runPlaybook(whole)).exitCode;
    reports.finish();
    return exitCode;
  } finally {
    await lender.close();
    await sandbox?.stop();
  }
}
