import { isAbsolute } from 'node:path';
import { spec } from '#generated/specs/script.js';
import { canAccess, under } from '../sdk/files/status.ts';
import { defineModule, ModuleFailure } from '../sdk/module.ts';
import { expandPath } from '../sdk/paths.ts';
import { quoteShell } from '../values/shell.ts';
import { DEFAULT_SHELL, launch, reportRun } from './commands/launch.ts';
import { splitScript } from './commands/script-line.ts';
import { withStagedFile } from './copying/stage.ts';
import { uploadedFile } from './copying/upload.ts';

export default defineModule(spec, async (args, context) => {
  const { creates, removes, chdir } = args;
  const exists = (path: string): boolean => canAccess(under(context.cwd, expandPath(path, context.env)));
  if (creates && exists(creates)) return { skipped: true, msg: `${creates} exists, matching creates option` };
  if (removes && !exists(removes)) return { skipped: true, msg: `${removes} does not exist, matching removes option` };
  if (chdir && !isAbsolute(chdir)) throw new ModuleFailure(`chdir ${chdir} must be an absolute path`);
  const [name, rest] = splitScript(args.cmd ?? args._raw_params ?? '');
  const content = uploadedFile(args._upload, name, context.cwd);
  if (context.checkMode) {
    return creates || removes
      ? { changed: true }
      : { skipped: true, msg: 'Check mode cannot tell what a script would do.' };
  }
  return withStagedFile(name, content, { mode: 0o700 }, context, async (path) => {
    const line = `${chdir ? `cd ${quoteShell(chdir)} && ` : ''}${args.executable ?? ''} ${quoteShell(path)}${rest}`;
    return reportRun(await launch([DEFAULT_SHELL, '-c', line], context));
  });
});
