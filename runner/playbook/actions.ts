import type { ModuleSchema } from '../../modules/sdk/schema.ts';
import type { Place } from '../../modules/values/place.ts';
import type { PluginKind } from '../template/registry.ts';

/** Parts of the playbook language that are written like modules. No plugin can replace one. */
export type Statement = 'meta' | 'include_tasks' | 'include_role' | 'import_tasks' | 'import_role';

/** What a module's name in a task stands for, as far as loading needs to know. */
export interface NamedAction {
  /** The short name, if playshift has the module itself. */
  readonly name: string;
  /** Every name by which `module_defaults` and action groups may mean it. */
  readonly names: readonly string[];
  /** Its folder under modules/, or `action`. Another's module is `python`, run through Ansible, or `program`. */
  readonly family: string;
  /** The arguments of a module that `playshift build` made. */
  readonly schema?: ModuleSchema | undefined;
  /** An action plugin that gets what is not `name=value` as `_raw_params`. */
  readonly takesFreeText?: boolean | undefined;
  readonly statement?: Statement | undefined;
}

export interface ActionResolver {
  /** Searches `collections` for a short name. Throws a located error for a name that stands for nothing. */
  resolve(written: string, collections: readonly string[], place: Place | undefined): Promise<NamedAction>;
  isNative(written: string): boolean;
  /** Whether a plugin file or an installed collection seems to have this name. It starts no Python. */
  mayProvide(kind: PluginKind, name: string): boolean;
  /** A playbook's or role's folder, whose plugins tasks may use from now on. */
  addFolder(folder: string): void;
}

/** Whether it loads further tasks as it runs. */
export function isInclude({ statement }: NamedAction): boolean {
  return statement === 'include_tasks' || statement === 'include_role';
}

/** Whether it is another's module or action plugin. */
export function isForeign({ family }: NamedAction): boolean {
  return family === 'python' || family === 'program';
}
