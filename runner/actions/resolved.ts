import type { Place } from '../../modules/values/place.ts';
import type { Dict } from '../../modules/values/value.ts';
import type { Launcher } from '../execute/launch.ts';
import type { Program } from '../execute/program.ts';
import type { Inventory } from '../inventory/inventory.ts';
import type { PlaybookFiles } from '../playbook/files.ts';
import type { Scope, Task } from '../playbook/model.ts';
import type { PluginKind } from '../template/registry.ts';
import type { Templar } from '../template/templar.ts';
import type { ActionContext } from './action.ts';

/** What the runner's own actions see beyond what every action does. */
export interface TaskContext extends ActionContext {
  readonly task: Task;
  readonly host: string;
  readonly verbosity: number;
  readonly noLog: boolean;
  readonly inLoop: boolean;
  /** With the variables of the host that the task is delegated to. */
  readonly target: Templar;
  /** Under `async` with `poll: 0`: starts a program as a job, in place of running it. */
  readonly detach: ((program: Program) => Promise<Dict>) | undefined;
  readonly files: PlaybookFiles;
  /** Runs programs under the task's `become` and `environment`. */
  readonly launcher: Launcher;
  /** Applies a change, now and after each `refresh_inventory`. Both say whether anything changed. */
  changeInventory(change: (inventory: Inventory) => boolean): boolean;
}

export type TaskAction = (args: Dict, context: TaskContext) => Dict | Promise<Dict>;

/** What a module's name in a task stands for. */
export interface ResolvedAction {
  /** The short name, if playshift has the module itself. */
  readonly name: string;
  /** Every name by which `module_defaults` and action groups may mean it. */
  readonly names: readonly string[];
  /** Its folder under modules/, or `action`. Another's module is `python`, run through Ansible, or `program`. */
  readonly family: string;
  /** Whether it acts on the host, which must then be this machine. */
  readonly needsConnection: boolean;
  /** Arguments that it renders itself. */
  readonly unrendered?: readonly string[];
  readonly run: TaskAction;
}

export interface ActionResolver {
  /** Throws a located error for a name that stands for nothing. */
  resolve(written: string, scope: Scope, place: Place | undefined): Promise<ResolvedAction>;
  isNative(written: string): boolean;
  /** Whether a plugin file or an installed collection seems to have this name. It starts no Python. */
  mayProvide(kind: PluginKind, name: string): boolean;
  /** A playbook's or role's folder, whose plugins tasks may use from now on. */
  addFolder(folder: string): void;
}
