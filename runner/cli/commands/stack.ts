import { Session } from '../../../modules/sdk/session.ts';
import { didYouMean } from '../../../modules/sdk/suggest.ts';
import { InputError } from '../../../modules/values/errors.ts';
import { toValue } from '../../../modules/values/json.ts';
import { dumpJson } from '../../../modules/values/json-dump.ts';
import { Screen } from '../../report/screen.ts';
import { readSettings } from '../../settings/settings.ts';
import { connectTo, ownContext, type Setting } from '../../stack/clusters.ts';
import { listStacks, showStack, type View } from '../../stack/inspect.ts';
import { destroy, undo } from '../../stack/manage.ts';
import { readGuardedKinds } from '../../stack/prune/guards.ts';
import { readStackName } from '../../stack/record/name.ts';
import { Stack } from '../../stack/stack.ts';
import type { Command, CommandLine } from '../command.ts';
import { interruptibly } from '../interruption.ts';
import { KIND_FLAG } from '../stack-flags.ts';
import { DEFAULT_TIMEOUT } from '../stack-request.ts';

const VERBS = ['list', 'show', 'undo', 'destroy'];

const command: Command = {
  flags: {
    context: { type: 'string', describe: 'The kubeconfig context whose cluster holds the record' },
    kubeconfig: { type: 'string', describe: 'The kubeconfig, in place of KUBECONFIG' },
    check: { type: 'boolean', alias: 'C', describe: 'Change nothing, and say what undo or destroy would do' },
    yes: { type: 'boolean', alias: 'y', describe: 'Destroy without asking' },
    ...KIND_FLAG,
    timeout: { type: 'number', describe: `Seconds that undo waits for restored workloads (${DEFAULT_TIMEOUT})` },
    output: { type: 'string', choices: ['text', 'json'], describe: 'How list and show print' },
  },
  words: [1, 2],
  run: (line) =>
    interruptibly(async (signal) => {
      const where = { cwd: process.cwd(), env: process.env };
      const screen = new Screen(readSettings(where), process.env);
      const lender = new Session();
      const say = (text: string): void => screen.print(text);
      const warn = (text: string): void => screen.print(`[WARNING]: ${text}`, 'purple', process.stderr);
      try {
        return await carryOut(line, { ...where, signal, lender, say, warn }, screen);
      } finally {
        screen.stopLive();
        await lender.close();
      }
    }),
};

export default command;

async function carryOut(line: CommandLine, setting: Setting, screen: Screen): Promise<number> {
  const [verb = '', subject] = line.words;
  const address = { context: line.text('context'), kubeconfig: line.text('kubeconfig') };
  const print = ({ lines, json }: View): number => {
    setting.say(line.text('output') === 'json' ? dumpJson(toValue(json), { indent: 2 }) : lines.join('\n'));
    return 0;
  };
  if (!VERBS.includes(verb))
    throw new InputError(`stack takes ${VERBS.join(', ')}, got '${verb}'.${didYouMean(verb, VERBS)}`);
  if (verb === 'list') return print(await listStacks(connectTo(address, ownContext(setting)), subject));
  if (subject === undefined) throw new InputError(`usage: playshift stack ${verb} NAMESPACE/NAME [flags]`);
  const order = {
    check: line.flag('check'),
    kinds: readGuardedKinds(line.texts('prune-kind')),
    timeout: line.number('timeout') ?? DEFAULT_TIMEOUT,
  };
  const stack = new Stack({ ...readStackName(subject), ...address }, setting);
  if (verb === 'show') return print(await showStack(stack));
  if (verb === 'undo') return undo(stack, order, setting);
  return destroy(stack, order, setting, async (question) => {
    if (line.flag('yes')) return true;
    screen.stopLive();
    const answer = await (await import('../prompt.ts')).askTerminal(question, true, setting.signal);
    if (answer === undefined) setting.warn('There is no terminal to ask at. Give --yes to destroy the stack.');
    return /^y(?:es)?$/i.test(answer?.trim() ?? '');
  });
}
