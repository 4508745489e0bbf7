// All that the package exports. The build makes dist/api.d.ts of this file, so it holds only declarations.
import type { ArgumentSchema, ModuleSchema } from '../sdk/schema.ts';

/** Plain data. A `bigint` is an integer beyond 2^53. */
export type Json = null | boolean | number | bigint | string | Json[] | JsonObject;
export type JsonObject = { [key: string]: Json | undefined };

/** Runs playbooks as `playshift run` does. It prints nothing, and a failure is an exit code, not an exception. */
export declare function runPlaybook(playbooks: string | readonly string[], options?: PlaybookOptions): Promise<Recap>;

/** Runs one of playshift's modules by name, or one from `defineModule`. A failed module is a result with `failed`. */
export declare function runModule(module: string | Module, args?: JsonObject, options?: CallOptions): Promise<Result>;

/** Defines a module. Export it as the file's default, and `playshift build` makes a program of it. */
export declare function defineModule<const Schema extends ModuleSchema>(definition: ModuleDefinition<Schema>): Module;

/** Defines a module that works on a cluster. It also takes k8s's connection arguments. */
export declare function defineClusterModule<const Schema extends ModuleSchema>(
  definition: ClusterModuleDefinition<Schema>,
): Module;

/** Fails the task, with further result keys if given. Any other error fails it with its message alone. */
export declare class ModuleFailure extends Error {
  constructor(message: string, result?: JsonObject);
}

export interface CallOptions {
  /** Change nothing, and report what would change. */
  readonly check?: boolean | undefined;
  readonly diff?: boolean | undefined;
  /** By default the process's own. */
  readonly cwd?: string | undefined;
  /** The whole environment, by default the process's own. */
  readonly env?: Readonly<Record<string, string | undefined>> | undefined;
  readonly signal?: AbortSignal | undefined;
}

export interface PlaybookOptions extends CallOptions {
  /** Each as `-i` takes it. */
  readonly inventory?: readonly string[] | undefined;
  /** They are data: text in them is never a template. */
  readonly extraVars?: JsonObject | undefined;
  readonly limit?: string | undefined;
  readonly tags?: readonly string[] | undefined;
  readonly skipTags?: readonly string[] | undefined;
  /** Each as `--vault-id` takes it. */
  readonly vaultIds?: readonly string[] | undefined;
  readonly onEvent?: ((event: PlaybookEvent) => void) | undefined;
}

export interface Recap {
  /** 0, or 1 for an error, 2 for failed hosts, 4 for a bad playbook or unreachable hosts, 99 if aborted. */
  readonly exitCode: number;
  /** By host. */
  readonly stats: Readonly<Record<string, HostStats>>;
}

export type HostStats = Readonly<
  Record<'ok' | 'changed' | 'unreachable' | 'failed' | 'skipped' | 'rescued' | 'ignored', number>
>;

type Located = { readonly file?: string; readonly line?: number; readonly column?: number };
type OfTask = Located & { readonly task: string; readonly module: string; readonly handler: boolean };

/** The outcome of a task, or of one item of its loop, on one host. `no_log` has been applied. */
type Outcome = OfTask & {
  readonly event: 'result' | 'item';
  readonly host: string;
  readonly delegate?: string;
  readonly status: 'ok' | 'changed' | 'skipped' | 'failed' | 'unreachable';
  readonly handled?: 'ignored' | 'rescued';
  readonly seconds: number;
  readonly item?: Json;
  readonly error?: Located & { readonly message: string };
  readonly result: JsonObject;
  readonly diff?: Json;
};

export type PlaybookEvent = { readonly time: string } & (
  | Outcome
  | { readonly event: 'play'; readonly name: string; readonly hosts: readonly string[] }
  | (OfTask & { readonly event: 'task' })
  | (OfTask & { readonly event: 'retry'; readonly host: string; readonly left: number })
  | { readonly event: 'include'; readonly name: string; readonly hosts: readonly string[]; readonly item?: Json }
  | { readonly event: 'progress'; readonly text: string }
  | (Located & { readonly event: 'note' | 'warning' | 'error'; readonly message: string })
  | { readonly event: 'aborted' }
  | { readonly event: 'recap'; readonly stats: Recap['stats']; readonly custom: JsonObject }
);

export type Result = JsonObject & { changed?: boolean; failed?: boolean; msg?: string };

export interface Module {
  readonly schema: ModuleSchema;
}

export interface ModuleDefinition<Schema extends ModuleSchema> {
  /** The arguments. One that it does not list is refused, unless it sets `additionalProperties`. */
  readonly schema: Schema;
  /** Whether `run` honours `checkMode`. If not, the task is skipped in check mode. */
  readonly supportsCheckMode?: boolean;
  run(args: ValueOf<Schema>, context: ModuleContext): Result | Promise<Result>;
}

/** The circumstances of one call. A module reads these, never `process.env` or `process.cwd()`. */
export interface ModuleContext {
  readonly checkMode: boolean;
  readonly diffMode: boolean;
  readonly env: Readonly<Record<string, string | undefined>>;
  readonly cwd: string;
  readonly signal: AbortSignal;
  warn(message: string): void;
  /** Masks a text wherever it appears in the result, as for an `x-no-log` argument. */
  hide(secret: string): void;
}

export interface ClusterModuleDefinition<Schema extends ModuleSchema> {
  readonly schema: Schema;
  /** True unless given, since the client writes nothing in check mode. */
  readonly supportsCheckMode?: boolean;
  run(args: ValueOf<Schema>, context: ModuleContext & { readonly cluster: ClusterClient }): Result | Promise<Result>;
}

/** What every object has. Extend it for the fields of a kind. */
export interface KubernetesObject {
  apiVersion: string;
  kind: string;
  metadata: {
    name?: string;
    namespace?: string;
    uid?: string;
    labels?: Record<string, string>;
    annotations?: Record<string, string>;
  };
}

type AnyObject = KubernetesObject & JsonObject;

/** Without a namespace, the context's is meant. */
export interface ObjectName {
  readonly apiVersion: string;
  readonly kind: string;
  readonly name: string;
  readonly namespace?: string | undefined;
}

/** Without a namespace, all are meant. */
export interface ObjectQuery extends Omit<ObjectName, 'name'> {
  readonly labelSelector?: string | undefined;
  readonly fieldSelector?: string | undefined;
}

/** The task's cluster. In check mode a write changes nothing, and gives the object as it would be. */
export interface ClusterClient {
  get<Kind extends KubernetesObject = AnyObject>(name: ObjectName): Promise<Kind | undefined>;
  list<Kind extends KubernetesObject = AnyObject>(query: ObjectQuery): Promise<Kind[]>;
  /** Creates or updates, as k8s does with `apply: true`. */
  apply<Kind extends KubernetesObject = AnyObject>(object: NoInfer<Kind>): Promise<Kind>;
  /** Merges fields into an object that exists. A list is replaced, and null removes a field. */
  patch<Kind extends KubernetesObject = AnyObject>(name: ObjectName, fields: JsonObject): Promise<Kind>;
  /** Gives whether there was something to delete. */
  delete(name: ObjectName): Promise<boolean>;
  /** Waits until the object is ready, or `until` holds, for `timeout` seconds (120). Check mode only reads it. */
  wait<Kind extends KubernetesObject = AnyObject>(
    name: ObjectName,
    options?: { readonly until?: (object: Kind) => boolean; readonly timeout?: number },
  ): Promise<Kind | undefined>;
}

/** The type of what a schema describes, after coercion and defaults. */
type ValueOf<Schema> = Schema extends { enum: readonly (infer Choice)[] }
  ? Choice
  : Schema extends { properties: infer Properties }
    ? ObjectOf<Properties, Schema extends { required: readonly (infer Name)[] } ? Name : never>
    : Schema extends { items: infer Item extends ArgumentSchema }
      ? ValueOf<Item>[]
      : Schema extends { type: infer Type extends keyof Types }
        ? Types[Type]
        : Json;

type Types = { string: string; boolean: boolean; integer: number; number: number; array: Json[]; object: JsonObject };

type ObjectOf<Properties, Needed> = { -readonly [Name in keyof Properties]?: ValueOf<Properties[Name]> } & {
  -readonly [Name in keyof Properties as Properties[Name] extends { default: unknown } ? Name : Name & Needed]: ValueOf<
    Properties[Name]
  >;
};
