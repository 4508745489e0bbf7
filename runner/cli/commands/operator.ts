import { describeError } from '../../../modules/values/errors.ts';
import { projectDefinitions } from '../../operator/authoring/definitions.ts';
import { runOperator, type StopSignals } from '../../operator/operator.ts';
import type { OperatorOptions } from '../../operator/options.ts';
import { readWatches } from '../../operator/watches/watches.ts';
import type { Command, CommandLine } from '../command.ts';
import { logOf, OPERATOR_FLAGS, operatorOptionsOf } from '../operator-flags.ts';
import { sandboxIfAsked, showHowToReach } from '../sandbox-flags.ts';

const SIGNALS = ['SIGINT', 'SIGTERM'] as const;
/** A task that does not heed its signal must not keep a stopped operator alive. */
const LINGER_MS = 3000;

const command: Command = {
  flags: OPERATOR_FLAGS,
  words: [0, 1],
  goFlags: true,
  async run(line): Promise<number> {
    const [word = 'run'] = line.words;
    if (word !== 'run') throw new Error(`playshift operator takes only flags and the word 'run', got '${word}'`);
    const log = logOf(line);
    const [stop, force] = [new AbortController(), new AbortController()];
    for (const signal of SIGNALS) process.on(signal, () => (stop.signal.aborted ? force : stop).abort());
    try {
      return await run(line, operatorOptionsOf(line, log, process.cwd(), process.env), stop, force.signal);
    } catch (error) {
      log.error('The operator cannot run', { error: describeError(error) });
      return 1;
    } finally {
      setTimeout(() => process.exit(), LINGER_MS).unref();
    }
  },
};

export default command;

async function run(
  line: CommandLine,
  options: OperatorOptions,
  stop: AbortController,
  force: AbortSignal,
): Promise<number> {
  const signals: StopSignals = { stop: stop.signal, force };
  const groups = line.flag('sandbox') && readWatches(options.watchesFile, options, () => {}).map(({ group }) => group);
  const sandbox = await sandboxIfAsked(line, stop.signal, groups ? projectDefinitions(options.cwd, groups) : []);
  if (!sandbox) return runOperator(options, signals);
  try {
    showHowToReach(sandbox);
    sandbox.ended.addEventListener('abort', () => stop.abort());
    const code = await runOperator(
      { ...options, env: sandbox.environment(options.env, { allowLoopback: true }) },
      signals,
    );
    sandbox.ended.throwIfAborted();
    return code;
  } finally {
    await sandbox.stop();
  }
}
