import type { Place } from '../../modules/values/place.ts';
import type { Dict, Value } from '../../modules/values/value.ts';
import type { NamedAction } from './actions.ts';

/** A keyword's unrendered value, and where it was written. */
export interface Keyword {
  readonly value: Value;
  readonly place: Place | undefined;
  /** The same keyword further out, which holds if this one is `omit`. */
  readonly outer?: Keyword | undefined;
}

/** An entry of `module_defaults`, with its name as it was written. */
export interface Defaults extends Keyword {
  readonly written: string;
}

/** All that a task inherits from its play, roles, blocks and includes. Lists run from the outermost in. */
export interface Scope {
  /** The keywords for which the nearest wins, such as `become`. */
  readonly keywords: ReadonlyMap<string, Keyword>;
  readonly when: readonly Keyword[];
  readonly tags: readonly Value[];
  readonly environment: readonly Keyword[];
  readonly moduleDefaults: ReadonlyMap<string, Defaults>;
  readonly collections: readonly string[];
  /** The collection that holds the playbook, which is searched first for short names. */
  readonly home: string | undefined;
  readonly vars: readonly Dict[];
  /** The variables of dynamic includes, which beat facts. */
  readonly params: readonly Dict[];
  readonly role: RoleUse | undefined;
  /** The files that led here. The last one holds the task. */
  readonly files: readonly string[];
  readonly inHandlers: boolean;
}

export type Step = Task | Block | RoleStep;

export interface Task {
  readonly kind: 'task';
  /** The task as written. */
  readonly source: Dict;
  readonly place: Place | undefined;
  /** The module's name as written. */
  readonly written: string;
  readonly action: NamedAction;
  readonly args: Dict;
  /** Templates that each give a dict of further arguments. */
  readonly argumentTemplates: readonly Value[];
  /** With the task's own keywords. */
  readonly scope: Scope;
  /** Without them: what a dynamic include hands on. */
  readonly outer: Scope;
}

export interface Block {
  readonly kind: 'block';
  /** It stands for an `import_tasks`. */
  readonly isImported: boolean;
  readonly block: readonly Step[];
  readonly rescue: readonly Step[];
  readonly always: readonly Step[];
}

export interface RoleStep {
  readonly kind: 'role';
  /** It stands for an `import_role`. */
  readonly isImported: boolean;
  readonly role: RoleUse;
  readonly dependencies: readonly RoleStep[];
  readonly steps: readonly Step[];
  /** Its dependencies' and its own. */
  readonly handlers: readonly Task[][];
}

/** A role as one play, dependency or include uses it. */
export interface RoleUse {
  readonly name: string;
  /** With its collection, if it is in one. */
  readonly fullName: string;
  readonly collection: string | undefined;
  readonly path: string;
  /** The role that depends on or includes this one. */
  readonly parent: RoleUse | undefined;
  readonly isDependency: boolean;
  readonly dependencies: RoleUse[];
  readonly defaults: readonly Dict[];
  readonly vars: readonly Dict[];
  /** `vars:` where it is used. */
  readonly entryVars: Dict;
  readonly params: Dict;
  /** Uses with one identity run once on a host, unless duplicates are allowed. */
  readonly identity: string;
  readonly allowDuplicates: boolean;
}

/** The part of a play that loading its tasks reads and adds to. */
export interface PlayFrame {
  readonly source: Dict;
  /** `playbook_dir` */
  readonly folder: string;
  readonly vars: Dict[];
  /** The roles whose defaults and variables the whole play sees. */
  readonly publicRoles: RoleUse[];
  /** Every role that the play has listed, imported or included so far. */
  readonly roles: RoleUse[];
  /** In the order in which they run. Among lists, the last one's names win. */
  readonly handlers: Task[][];
}

export interface Play extends PlayFrame {
  readonly place: Place | undefined;
  readonly scope: Scope;
  /** The `setup` task, unless `gather_facts` is plainly false. */
  readonly gatherFacts: Task | undefined;
  /** The task that `validate_argspec` asks for, if it does. */
  readonly validation: readonly Step[];
  /** pre_tasks; roles and tasks; post_tasks. Handlers run after each. */
  readonly sections: readonly (readonly Step[])[];
}

/** Every task that can be seen without running, in order. */
export function* tasksOf(steps: readonly Step[]): Generator<Task> {
  for (const step of steps) {
    if (step.kind === 'task') yield step;
    else if (step.kind === 'role') yield* tasksOf([...step.dependencies, ...step.steps]);
    else yield* tasksOf([...step.block, ...step.rescue, ...step.always]);
  }
}
