import { constants } from 'node:fs';
import type { Arguments } from '#generated/specs/shell.js';
import { expandGlob } from '../../sdk/files/glob.ts';
import { canAccess, under } from '../../sdk/files/status.ts';
import { type ModuleContext, ModuleFailure, type ModuleResult } from '../../sdk/module.ts';
import { TimeDelta } from '../../values/timedelta.ts';
import { localTimestamp, preciseNow } from '../clock.ts';
import { launch, outputOf, reportRun } from './launch.ts';

/** What `command` and `shell` share. `cmd` is the command as the result shows it. */
export async function execute(
  argv: readonly string[],
  cmd: string | string[],
  args: Omit<Arguments, 'executable' | 'expand_argument_vars'>,
  context: ModuleContext,
): Promise<ModuleResult> {
  const idle = (stdout = ''): ModuleResult => ({
    cmd,
    rc: 0,
    start: null,
    end: null,
    delta: null,
    ...outputOf({ stdout, stderr: '' }),
  });
  const cwd = args.chdir ? under(context.cwd, args.chdir) : context.cwd;
  if (args.chdir && !canAccess(`${cwd}/`, constants.X_OK)) {
    throw new ModuleFailure('Unable to change directory before execution.', {
      details: `cannot enter '${args.chdir}'`,
      ...idle(),
      rc: null,
    });
  }
  const { creates, removes } = args;
  const reason =
    (creates && expandGlob(creates, cwd).length > 0 && [creates, 'exists']) ||
    (removes && expandGlob(removes, cwd).length === 0 && [removes, 'does not exist']);
  if (reason) {
    const msg = `${context.checkMode ? 'Would' : 'Did'} not run command since '${reason[0]}' ${reason[1]}`;
    return { ...idle(`skipped, since ${reason.join(' ')}`), msg };
  }
  if (context.checkMode) {
    const verdict = creates || removes ? { changed: true } : { skipped: true };
    return { ...idle(), ...verdict, msg: 'Command would have run if not in check mode' };
  }
  const input = args.stdin ? args.stdin + (args.stdin_add_newline ? '\n' : '') : undefined;
  const start = preciseNow();
  const { rc, stdout, stderr } = await launch(argv, { ...context, cwd, input });
  const end = preciseNow();
  const trim = args.strip_empty_ends ? withoutEmptyEnd : String;
  return {
    cmd,
    msg: '',
    ...reportRun({ rc, stdout: trim(stdout), stderr: trim(stderr) }),
    start: localTimestamp(start),
    end: localTimestamp(end),
    delta: new TimeDelta(BigInt(end - start)).toString(),
  };
}

function withoutEmptyEnd(text: string): string {
  let end = text.length;
  while (text[end - 1] === '\n' || text[end - 1] === '\r') end--;
  return text.slice(0, end);
}
