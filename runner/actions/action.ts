import type { ModuleCall } from '../../modules/sdk/module.ts';
import type { Dict } from '../../modules/values/value.ts';
import type { Inventory } from '../inventory/inventory.ts';
import type { PlaybookFiles } from '../playbook/files.ts';
import type { Play, Task } from '../playbook/model.ts';
import type { Templar } from '../template/templar.ts';
import type { Launcher } from './launch/launcher.ts';

/** The part of a task that runs on the controller, before or instead of a module. It answers with the result. */
export type Action = (args: Dict, context: ActionContext) => Dict | Promise<Dict>;

/** Waits at the terminal for an answer or, with no question, until the user cuts the wait short. Nothing if it cannot. */
export type Hold = (question: string | undefined, echo: boolean, signal: AbortSignal) => Promise<string | undefined>;

export interface ActionContext extends ModuleCall {
  readonly task: Task;
  readonly play: Play;
  readonly host: string;
  readonly verbosity: number;
  readonly noLog: boolean;
  readonly inLoop: boolean;
  /** Renders with the task's variables. Its `surroundings` hold the search path and `readFile`. */
  readonly templar: Templar;
  /** With the variables of the host that the task is delegated to. */
  readonly target: Templar;
  /** Under `async` with `poll: 0`, the module is started as a job with this time limit. */
  readonly jobSeconds: number | undefined;
  readonly files: PlaybookFiles;
  /** Runs programs under the task's `become` and `environment`. */
  readonly launcher: Launcher;
  /** Applies a change, now and after each `refresh_inventory`. Both say whether anything changed. */
  changeInventory(change: (inventory: Inventory) => boolean): boolean;
  /** Asks at the terminal. Gives nothing when there is none. */
  prompt(question: string, options: { echo: boolean }): Promise<string | undefined>;
  readonly hold: Hold | undefined;
  warn(message: string): void;
  /** Prints a line of the run's output. */
  readonly say?: ((text: string) => void) | undefined;
}
