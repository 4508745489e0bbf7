import type { JsonObject } from '../values/json.ts';
import type { Place } from '../values/place.ts';
import type { ModuleSchema, ModuleSpec } from './schema.ts';
import type { Session } from './session.ts';
import { validateArguments } from './validate.ts';

export type Environment = Readonly<Record<string, string | undefined>>;

/** The task that a call belongs to. */
export interface Origin {
  /** As the playbook has it, before any template in it is rendered. */
  readonly name: string;
  readonly place: Place | undefined;
  readonly host: string;
  readonly noLog: boolean;
}

/** The circumstances of one call. A module reads these, never `process.env` or `process.cwd()`. */
export interface ModuleCall {
  /** The name that the task used, such as `community.okd.k8s`. */
  readonly name: string;
  readonly checkMode: boolean;
  /** Check mode stands in for a real call, so a plan keeps what the call would write. */
  readonly planned?: boolean | undefined;
  readonly diffMode: boolean;
  readonly env: Environment;
  readonly cwd: string;
  /** Aborted on Ctrl-C and when the task's `timeout` passes. */
  readonly signal: AbortSignal;
  readonly session: Session;
  /** Nothing outside the runner. */
  readonly origin?: Origin | undefined;
  /** Says what a long wait is waiting for. */
  readonly progress?: ((text: string) => void) | undefined;
}

export interface ModuleContext extends ModuleCall {
  warn(message: string): void;
  /** Masks a text wherever it appears in the result, as for a `no_log` argument. */
  hide(secret: string): void;
}

/** What `exit_json` takes: plain data, in which Python's values may be mixed. */
export interface ModuleResult {
  changed?: boolean | undefined;
  failed?: boolean | undefined;
  [key: string]: unknown;
}

export interface Module {
  readonly schema: ModuleSchema;
  /** Validates coerced arguments and runs. Callers use `runModule`. */
  run(coerced: Record<string, unknown>, context: ModuleContext): Promise<ModuleResult>;
}

/** `fail_json`. Any other error also fails the task, with its message alone. */
export class ModuleFailure extends Error {
  constructor(
    message: string,
    readonly result: ModuleResult | JsonObject = {},
  ) {
    super(message);
  }
}

export function defineModule<Arguments>(
  spec: ModuleSpec<Arguments>,
  run: (args: Arguments, context: ModuleContext) => ModuleResult | Promise<ModuleResult>,
): Module {
  return {
    schema: spec.schema,
    run: async (coerced, context) => run(validateArguments(spec, coerced), context),
  };
}
