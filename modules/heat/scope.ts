import type { Dict, Value } from '../values/value.ts';
import type { Budget } from './budget.ts';
import type { Version } from './versions.ts';

/** What stands in for a running stack. */
export interface StackInputs {
  readonly parameters?: Dict | undefined;
  readonly environment?: Value | undefined;
  readonly files?: Dict | undefined;
  readonly attributes?: Dict | undefined;
  readonly resource_ids?: Dict | undefined;
  readonly facade?: Dict | undefined;
}

/** What a function can see. */
export interface Scope {
  readonly version: Version;
  readonly budget: Budget;
  readonly inputs: StackInputs;
  readonly parameters: Dict;
  /** The resources whose conditions hold. */
  readonly resources: Dict;
  /** The truth of a boolean, or of the condition with that name. */
  holds(condition: Value): boolean;
  /** A value for a message, or asterisks if it may come from a hidden parameter. */
  quote(value: Value): string;
}

/** Takes arguments that are already resolved. It throws the cause; the evaluator adds the path. */
export type HeatFunction = (args: Value, scope: Scope) => Value;

/** The part of a scope that needs no stack. */
export type Workspace = Pick<Scope, 'version' | 'budget' | 'quote'>;
