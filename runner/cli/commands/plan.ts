import { Session } from '../../../modules/sdk/session.ts';
import { toValue } from '../../../modules/values/json.ts';
import { dumpJson } from '../../../modules/values/json-dump.ts';
import { runPlaybook } from '../../execute/run.ts';
import { openReports } from '../../report/reports.ts';
import { Screen } from '../../report/screen.ts';
import { maskSecrets } from '../../report/secrets.ts';
import { readSettings } from '../../settings/settings.ts';
import { planAsJson } from '../../stack/plan/json.ts';
import { outlineOf } from '../../stack/plan/outline.ts';
import { makePlan, type Plan } from '../../stack/plan/plan.ts';
import { markdownOf, printText } from '../../stack/plan/print.ts';
import type { Command, CommandLine } from '../command.ts';
import { interruptibly } from '../interruption.ts';
import { RUN_FLAGS, runOptionsOf } from '../run-flags.ts';
import { sandboxIfAsked } from '../sandbox-flags.ts';
import { STACK_FLAGS } from '../stack-flags.ts';
import { settingOf, stackRequestOf } from '../stack-request.ts';

const WOULD_CHANGE = 10;

const command: Command = {
  flags: {
    ...RUN_FLAGS,
    ...STACK_FLAGS,
    verbose: { ...RUN_FLAGS.verbose, describe: "Show the tasks on standard error, as a run's" },
    output: { type: 'string', choices: ['text', 'json', 'markdown'], describe: 'How to print the plan' },
    'exit-code': { type: 'boolean', describe: `Exit with ${WOULD_CHANGE} if a cluster would change` },
  },
  words: [1, Number.POSITIVE_INFINITY],
  run: (line) => interruptibly((signal) => plan(line, signal)),
};

export default command;

/** Standard output is for the plan alone. */
class ErrorScreen extends Screen {
  override write(painted: string): void {
    super.write(painted, process.stderr);
  }

  override live(): void {}
}

async function plan(line: CommandLine, signal: AbortSignal): Promise<number> {
  const where = { cwd: process.cwd(), env: process.env };
  const request = stackRequestOf(line);
  const lender = new Session();
  const options = { ...runOptionsOf(line, readSettings(where)), session: new Session(lender), signal };
  const { settings, session } = options;
  const screen = new (options.list ? Screen : ErrorScreen)(settings, process.env);
  const isQuiet = !options.list && !line.number('verbose');
  const choice = { jsonLines: false, junitFile: line.text('junit'), slowest: line.number('slowest'), isQuiet };
  const reports = openReports(choice, { ...options, ...where }, screen);
  const onEvent = reports.handle;
  if (options.list) return (await runPlaybook({ ...options, onEvent }).finally(reports.finish)).exitCode;
  const sandbox = await sandboxIfAsked(line, signal);
  try {
    const env = sandbox?.environment(process.env) ?? { ...process.env };
    const prompt = async (question: string, { echo }: { echo: boolean }): Promise<string | undefined> =>
      (await import('../prompt.ts')).askTerminal(question, echo, signal);
    const made = await makePlan({ ...options, env, onEvent, prompt }, request, settingOf(lender, env, signal, onEvent));
    reports.finish();
    print(made, line.text('output'), session, new Screen(settings, process.env));
    return made.exitCode || (line.flag('exit-code') && made.changes.length > 0 ? WOULD_CHANGE : 0);
  } finally {
    await lender.close();
    await sandbox?.stop();
  }
}

function print(made: Plan, output: string | undefined, session: Session, screen: Screen): void {
  const mask = (text: string): string => maskSecrets(session, text);
  if (output === 'json') screen.write(dumpJson(toValue(planAsJson(made, mask)), { indent: 2 }));
  else if (output === 'markdown') screen.print(markdownOf(outlineOf(made, process.cwd(), mask)));
  else printText(outlineOf(made, process.cwd(), mask), screen);
  screen.stopLive();
}
