import { spec } from '#generated/specs/shell.js';
import { defineModule, ModuleFailure } from '../sdk/module.ts';
import { joinShell } from '../values/shell.ts';
import { execute } from './commands/execute.ts';
import { DEFAULT_SHELL } from './commands/launch.ts';

export default defineModule(spec, (args, context) => {
  if (args.expand_argument_vars !== undefined) {
    throw new ModuleFailure('Unsupported parameters for (shell) module: expand_argument_vars');
  }
  const script = args.cmd ?? args._raw_params ?? joinShell(args.argv ?? []);
  if (!script.trim()) throw new ModuleFailure('no command given', { rc: 256 });
  return execute([args.executable || DEFAULT_SHELL, '-c', script], args.argv ?? script, args, context);
});
