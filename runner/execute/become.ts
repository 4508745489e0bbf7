import { userInfo } from 'node:os';
import { readBoolean } from '../../modules/values/boolean.ts';
import type { Place } from '../../modules/values/place.ts';
import { joinShell, splitShell } from '../../modules/values/shell.ts';
import { str } from '../../modules/values/text.ts';
import type { Become } from '../actions/launch/launcher.ts';
import { PlaybookError } from '../playbook/errors.ts';
import type { Task } from '../playbook/model.ts';
import type { Templar } from '../template/templar.ts';
import type { Run } from './context.ts';
import { renderBoolean, renderText } from './keywords.ts';

/** How to run as another user, if the task asks for one. Variables win over keywords, and those over settings. */
export async function becomeFor(
  { scope: { keywords }, place }: Task,
  templar: Templar,
  target: Templar,
  run: Run,
): Promise<Become | undefined> {
  const { settings } = run;
  const forced = readBoolean((await target.variable('ansible_become')) ?? null);
  if (!(forced ?? (await renderBoolean(keywords.get('become'), templar)) ?? settings.become)) return undefined;
  const option = async (name: string): Promise<string | undefined> => {
    const variable = (await target.variable(`ansible_${name}`)) ?? null;
    return variable === null ? renderText(keywords.get(name), templar) : str(variable);
  };
  const user = (await option('become_user')) ?? settings.becomeUser;
  if (user === userInfo().username && !settings.becomeAllowSameUser) return undefined;
  const method = (await option('become_method')) ?? settings.becomeMethod;
  checkBecomeMethod(method, keywords.get('become_method')?.place ?? place);
  const password =
    (await option('become_password')) ??
    (await option('become_pass')) ??
    (await option('sudo_pass')) ??
    run.becomePassword;
  const flags = splitShell((await option('become_flags')) ?? '-H').filter((flag) => flag !== '-n' && flag !== '-S');
  const asking = password ? ['-S', '-p', ''] : ['-n'];
  const program = (await option('become_exe')) ?? settings.becomeExe;
  return {
    command: [program, ...flags, ...asking, '-u', user, '--'],
    password,
    options: { become_exe: program, become_user: user, become_flags: joinShell([...flags, '-S', '-n']) },
  };
}

export function checkBecomeMethod(method: string, place: Place | undefined): void {
  if (/^(ansible\.builtin\.)?sudo$/.test(method)) return;
  throw new PlaybookError(`playshift becomes another user with sudo only, not with '${method}'`, place);
}
