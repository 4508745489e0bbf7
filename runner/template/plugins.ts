import type { Environment } from '../../modules/sdk/module.ts';
import type { Session } from '../../modules/sdk/session.ts';
import type { Turns } from '../../modules/values/turns.ts';
import type { Value } from '../../modules/values/value.ts';
import type { Settings } from '../settings/settings.ts';
import type { LazyValues } from './evaluate/lazy.ts';
import type { OlderTyping } from './older/typing.ts';
import type { Templar } from './templar.ts';

/** Where templates get their variables. Values come unrendered. */
export interface Variables {
  get(name: string): Value | undefined;
  names(): Iterable<string>;
}

export type TemplateSettings = Pick<
  Settings,
  'allowBrokenConditionals' | 'ansibleManaged' | 'ansibleVersion' | 'jinja2Extensions' | 'jinja2Native'
>;

export const DEFAULT_TEMPLATE_SETTINGS: TemplateSettings = {
  allowBrokenConditionals: false,
  ansibleManaged: 'Ansible managed',
  ansibleVersion: '2.20',
  jinja2Extensions: [],
  jinja2Native: false,
};

/** What the runner gives the template engine for one task on one host. */
export interface TemplateSurroundings {
  readonly variables: Variables;
  /** Folders in which a relative file is sought, first to last: `ansible_search_path`. */
  readonly searchPath: readonly string[];
  /** The playbook's folder. */
  readonly baseDirectory: string;
  /** Where the run was started. A path filter or test starts a relative path there. */
  readonly cwd: string;
  /** The runner's own environment, without the task's `environment`. */
  readonly env: Environment;
  readonly signal: AbortSignal;
  /** The task's `timeout`: the seconds that one template may spend computing. */
  readonly timeout?: number | undefined;
  readonly session: Session;
  readonly settings: TemplateSettings;
  /** Finds plugins that playshift lacks. */
  readonly foreignPlugins?: ForeignPlugins | undefined;
  /** A file's bytes, decrypted if it is a vault. */
  readFile(path: string): Buffer;
  warn(message: string): void;
}

/** The engine, as a filter, test or lookup sees it. */
export interface PluginContext {
  readonly surroundings: TemplateSurroundings;
  readonly templar: Templar;
  /** Reads the members of values that a `lazy` plugin was given. */
  readonly values: LazyValues;
  /** Only in a run with 2.18's typing. */
  readonly older: OlderTyping | undefined;
  /** Long work asks it whether to pause. */
  readonly turns: Turns;
  /** A variable, fully rendered. An undefined member of it fails only when it is used. */
  variable(name: string): Promise<Value | undefined>;
  hasPlugin(kind: 'filter' | 'test', name: string): boolean | Promise<boolean>;
  callFilter(name: string, input: Value, args: Value[], named: Named): Value | Promise<Value>;
  callTest(name: string, input: Value, args: Value[], named: Named): boolean | Promise<boolean>;
}

export type Named = ReadonlyMap<string, Value>;

/**
 * A filter. Its input and arguments are fully rendered and hold nothing undefined, unless it says `takesUndefined`.
 * It throws an `InputError` with the cause; the engine adds the filter's name and the place.
 */
export interface Filter<Result = Value> {
  (input: Value, args: Value[], named: Named, context: PluginContext): Result | Promise<Result>;
  takesUndefined?: boolean;
  /** Lists and dicts come with their members unrendered: pass them on, or read them through `context.values`. */
  lazy?: boolean;
  /** As `lazy`, and its input and arguments may be `MarkedText`. */
  keepsMarks?: boolean;
  /** Where it has nothing to change it gives its very input, so a `!vault` value stays one. */
  passesInput?: boolean;
}

export type Test = Filter<boolean>;

/** A lookup gives a list. The engine handles `wantlist` and `errors`. Members of its arguments may be undefined. */
export interface Lookup {
  (terms: Value[], named: Named, context: PluginContext): Value[] | Promise<Value[]>;
  takesUndefined?: boolean;
  /** It only rearranges its terms, so a `!vault` value among them stays one. */
  rearranges?: boolean;
  /** Its terms and options may be `MarkedText`, or hold such. */
  keepsMarks?: boolean;
}

export interface ForeignPlugins {
  /** Whether the user seems to have a plugin of this name, which would win over a builtin. */
  mayReplace(kind: 'filter' | 'test' | 'lookup', name: string): boolean;
  /** What to install for a plugin that was not found. */
  adviceFor(kind: 'filter' | 'test' | 'lookup', name: string): string | undefined;
  filter(name: string): Promise<Filter | undefined>;
  test(name: string): Promise<Test | undefined>;
  lookup(name: string): Promise<Lookup | undefined>;
}

/** The option through which a `with_first_found` loop names its task's action. */
export const LOOP_ACTION = 'with action';
