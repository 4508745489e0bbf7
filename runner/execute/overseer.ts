import type { Origin } from '../../modules/sdk/module.ts';
import type { Dict } from '../../modules/values/value.ts';
import type { ResolvedAction } from '../actions/resolved.ts';
import type { Play, Step, Task } from '../playbook/model.ts';
import type { Templar } from '../template/templar.ts';
import type { Assignment } from './assignment.ts';
import type { TaskOutcome } from './outcome.ts';

/** Takes part in a run's tasks, as a follower of the change set does in its requests. */
export interface Overseer {
  /** Before a play, even one that has no hosts. */
  play?(play: Play): void;
  /** A dynamic include has loaded these steps, for the item that `loopVars` holds. */
  included?(steps: readonly Step[], by: Task, loopVars: Dict | undefined): void;
  /** `end_play`, `end_batch`, `end_host` or `end_role` has taken effect. */
  ended?(meta: string): void;
  /** Wraps a task on one host, with its loop and retries, and may give another outcome. */
  task?(assignment: Assignment, run: () => Promise<TaskOutcome>): Promise<TaskOutcome>;
  /** Wraps the `when` of a `meta` task. */
  condition?(assignment: Assignment, decide: () => Promise<boolean>): Promise<boolean>;
  /** Wraps one call of an action, and may alter or answer it. */
  call?(call: ActionCall, run: (args: Dict, mode: Mode) => Promise<Dict>): Promise<Dict>;
}

/** `planned` is check mode in the place of a real call. */
export type Mode = 'real' | 'check' | 'planned';

export interface ActionCall {
  readonly task: Task;
  readonly action: ResolvedAction;
  /** Rendered. */
  readonly args: Dict;
  /** As the task and the run ask. */
  readonly mode: Mode;
  /** The same object that the module's context will hold. */
  readonly origin: Origin;
  readonly templar: Templar;
  readonly inLoop: boolean;
  /** Under `become`, or `async` with `poll: 0`, the module runs in another process, outside the change set. */
  readonly isApart: boolean;
}
