import type { ModuleSchema } from '../../modules/sdk/schema.ts';
import type { Missing } from '../../modules/values/errors.ts';
import type { PluginKind } from '../template/registry.ts';
import type { Action } from './action.ts';

/** A source of actions that are not playshift's own: the user's modules and action plugins. */
export interface ForeignActions {
  /** A playbook's or role's folder. Gives whether it is new. */
  addFolder(folder: string): boolean;
  mayProvide(kind: PluginKind, name: string): boolean;
  /** Whether the user has a plugin of one of these kinds with this short name, or one of `collections` has. */
  overrides(name: string, kinds: readonly ('action' | 'module')[], collections: readonly string[]): boolean;
  /** Ansible's own version of a builtin module, if Ansible is installed. */
  original(name: string): Action | undefined;
  findAction(written: string, collections: readonly string[]): ForeignAction | NoAction;
}

export interface ForeignAction {
  readonly found: true;
  /** Each name that redirects led through. The last may be one of playshift's own. */
  readonly names: readonly string[];
  readonly family: string;
  readonly schema?: ModuleSchema | undefined;
  readonly takesFreeText?: boolean;
  /** Why it cannot run here. */
  readonly obstacle: string | undefined;
  readonly prepare?: () => void;
  readonly run: Action;
}

export interface NoAction {
  readonly found: false;
  /** Names that might have been meant. */
  readonly candidates: readonly string[];
  readonly advice: string | undefined;
  readonly remedy: Missing['remedy'];
}
