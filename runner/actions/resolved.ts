import type { Dict } from '../../modules/values/value.ts';
import type { NamedAction } from '../playbook/actions.ts';
import type { Task } from '../playbook/model.ts';
import type { Action, ActionContext } from './action.ts';

/** What an action needs and what it changes. The executor goes by these, and knows no module by name. */
export interface ActionTraits {
  /** Whether it acts on the host, which must then be this machine. */
  readonly needsConnection?: boolean;
  /** It takes the task's `environment`, though it needs no connection. */
  readonly needsEnvironment?: boolean;
  /** Arguments that it renders itself. */
  readonly unrendered?: readonly string[];
  /** It acts on the run, not on a host, so it runs once however many hosts the play has. */
  readonly onceForAll?: boolean;
  /** It is, or has a part that is, no module, and so cannot be a job. */
  readonly refusesAsync?: boolean;
  /** What its result holds for the run to keep. Without this, `ansible_facts` are plain facts. */
  readonly gives?: 'variables' | 'included variables' | 'gathered facts' | 'statistics' | 'a host' | 'nothing';
  /** With these arguments it changes nothing, so `until` may try it early. */
  onlyReads?(args: Dict): boolean;
  /** Whether it may change which hosts later tasks run on, or how they are reached. */
  reroutes?(written: Dict): boolean;
  /** These arguments ask for more than playshift's version does, so Ansible's own runs if it is installed. */
  prefersAnsible?(args: Dict, context: ActionContext): boolean;
  /** Starts what is slow to load, in the background, since a task is going to need it. */
  readonly prepare?: (() => void) | undefined;
  /** Keys that results in general get, and this one does not. */
  lacks?(result: Dict): readonly ('failed' | 'lines')[];
}

export interface ResolvedAction extends NamedAction, ActionTraits {
  readonly run: Action;
}

/** The action of a task. One whose module a template will name has no traits yet, and cannot run. */
export function actionOf({ action }: Task): ResolvedAction {
  return isResolved(action) ? action : { ...action, run: () => Promise.reject(new Error('the module was not chosen')) };
}

function isResolved(action: NamedAction): action is ResolvedAction {
  return 'run' in action;
}
