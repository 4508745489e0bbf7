import type { Environment } from '../../modules/sdk/module.ts';
import type { Session } from '../../modules/sdk/session.ts';
import type { Dict } from '../../modules/values/value.ts';
import type { Hold } from '../actions/action.ts';
import type { Prompt, Settings } from '../settings/settings.ts';
import type { BetweenTries } from './between-tries.ts';
import type { RunEvent } from './events.ts';
import type { Overseer } from './overseer.ts';
import type { HostStats } from './stats.ts';

/** `ansible-playbook`'s command line. Whatever is left out comes from ansible.cfg and the ANSIBLE_* variables. */
export interface RunOptions {
  readonly playbooks: readonly string[];
  readonly cwd?: string | undefined;
  readonly env?: Environment | undefined;
  readonly inventory?: readonly string[] | undefined;
  /** Each as `-e` takes it, or a dictionary. */
  readonly extraVars?: readonly (string | Dict)[] | undefined;
  readonly limit?: string | undefined;
  readonly check?: boolean | undefined;
  readonly diff?: boolean | undefined;
  /** Forget the cached facts of the hosts first. */
  readonly flushCache?: boolean | undefined;
  /** Leave the fact cache as it is, since the run only predicts or rehearses. */
  readonly sparesCache?: boolean | undefined;
  readonly startAtTask?: string | undefined;
  /** Searched before the configured roles path. */
  readonly rolesPath?: readonly string[] | undefined;
  /** Searched before the configured library. */
  readonly modulePath?: readonly string[] | undefined;
  /** Each `[ID@]FILE` or `[ID@]prompt`. */
  readonly vaultIds?: readonly string[] | undefined;
  /** Settings that win over the configured ones. */
  readonly settings?: Partial<Settings> | undefined;
  /** Load the playbooks and list these, without running. With none listed, it is a syntax check. */
  readonly list?: readonly ('hosts' | 'tasks' | 'tags')[] | undefined;
  /** The run's own session, which it closes. A caller makes it to lend connections, or to follow the change set. */
  readonly session?: Session | undefined;
  /** Seconds to pause after each task that runs, for a playbook that relies on Ansible's slowness. */
  readonly pace?: number | undefined;
  /** In place of waiting out an `until`'s delay. */
  readonly betweenTries?: BetweenTries | undefined;
  readonly overseer?: Overseer | undefined;
  readonly signal?: AbortSignal | undefined;
  readonly prompt?: Prompt | undefined;
  /** For `pause`, in place of `prompt`. */
  readonly hold?: Hold | undefined;
  readonly onEvent?: ((event: RunEvent) => void) | undefined;
}

export interface RunOutcome {
  /** As `ansible-playbook`'s: 0, 1 for an error, 2 for failed hosts, 4 for a bad playbook or unreachable hosts, 99 if interrupted. */
  readonly exitCode: number;
  readonly stats: ReadonlyMap<string, HostStats>;
}
