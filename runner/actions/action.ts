import type { ModuleCall } from '../../modules/sdk/module.ts';
import type { Dict } from '../../modules/values/value.ts';
import type { Templar } from '../template/templar.ts';

/** The part of a task that runs on the controller, before or instead of a module. It answers with the result. */
export type Action = (args: Dict, context: ActionContext) => Promise<Dict>;

export interface ActionContext extends ModuleCall {
  /** Renders with the task's variables. Its `surroundings` hold the search path and `readFile`. */
  readonly templar: Templar;
  /** Runs a module by its short name, under the task's `become`, `environment`, check mode and diff. */
  runModule(name: string, args: Dict): Promise<Dict>;
  /** Asks at the terminal. Gives nothing when there is none. */
  prompt(question: string, options: { echo: boolean }): Promise<string | undefined>;
  warn(message: string): void;
  /** Prints a line of the run's output. */
  readonly say?: ((text: string) => void) | undefined;
}
