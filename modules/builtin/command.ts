import { spec } from '#generated/specs/command.js';
import { defineModule, ModuleFailure } from '../sdk/module.ts';
import { expandPath } from '../sdk/paths.ts';
import { splitShell } from '../values/shell.ts';
import { execute } from './commands/execute.ts';

export default defineModule(spec, (args, context) => {
  if (args.executable) {
    context.warn(`command ignores executable=${args.executable}. Use the shell module to choose a shell.`);
  }
  const words = args.argv ?? splitShell(args.cmd ?? args._raw_params ?? '');
  if (!words[0]) throw new ModuleFailure('no command given', { rc: 256 });
  const argv = args.expand_argument_vars ? words.map((word) => expandPath(word, context.env)) : words;
  return execute(argv, words, args, context);
});
