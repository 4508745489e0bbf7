import { spec } from '#generated/specs/raw.js';
import { defineModule } from '../sdk/module.ts';
import { DEFAULT_SHELL, launch, reportRun } from './commands/launch.ts';

export default defineModule(spec, async (args, context) => {
  if (context.checkMode) return { skipped: true };
  return reportRun(await launch([args.executable || DEFAULT_SHELL, '-c', args._raw_params], context));
});
