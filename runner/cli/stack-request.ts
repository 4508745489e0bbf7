import type { Environment } from '../../modules/sdk/module.ts';
import type { Session } from '../../modules/sdk/session.ts';
import { InputError } from '../../modules/values/errors.ts';
import type { RunEvent } from '../execute/events.ts';
import type { Setting } from '../stack/clusters.ts';
import { readGuardedKinds } from '../stack/prune/guards.ts';
import { readStackName } from '../stack/record/name.ts';
import type { StackRequest } from '../stack/request.ts';
import type { CommandLine } from './command.ts';

export const DEFAULT_TIMEOUT = 120;

const NEEDS = [
  ['prune', 'stack'],
  ['adopt', 'stack'],
  ['stack-context', 'stack'],
  ['prune-kind', 'stack'],
  ['rollback-timeout', 'rollback-on-failure'],
] as const;

export function stackRequestOf(line: CommandLine): StackRequest {
  for (const [flag, needed] of NEEDS) {
    if (line.text(flag) !== undefined && line.text(needed) === undefined)
      throw new InputError(`--${flag} needs --${needed}`);
  }
  const name = line.text('stack');
  return {
    address: name === undefined ? undefined : { ...readStackName(name), context: line.text('stack-context') },
    prune: line.flag('prune'),
    adopt: line.flag('adopt'),
    kinds: readGuardedKinds(line.texts('prune-kind')),
    rollback: line.flag('rollback-on-failure'),
    timeout: line.number('rollback-timeout') ?? DEFAULT_TIMEOUT,
  };
}

/** The work around a run reports as the run does. */
export function settingOf(
  lender: Session,
  env: Environment,
  signal: AbortSignal,
  emit: (event: RunEvent) => void,
): Setting {
  return {
    cwd: process.cwd(),
    env,
    signal,
    lender,
    say: (message) => emit({ type: 'notice', message }),
    warn: (message) => emit({ type: 'warning', message, place: undefined }),
  };
}
