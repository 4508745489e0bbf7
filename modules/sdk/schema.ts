import type { Json } from '../values/json.ts';

export type JsonType = 'string' | 'boolean' | 'integer' | 'number' | 'array' | 'object';

/** One argument: JSON Schema, plus the ideas of Ansible's argument specs under `x-` keywords. */
export interface ArgumentSchema {
  /** The value is coerced to a single type. With several, or none, it is taken as it comes. */
  readonly type?: JsonType | readonly JsonType[];
  readonly description?: string;
  readonly default?: Json;
  readonly enum?: readonly Json[];
  readonly items?: ArgumentSchema;
  readonly properties?: Readonly<Record<string, ArgumentSchema>>;
  readonly additionalProperties?: boolean;
  readonly required?: readonly string[];
  readonly 'x-aliases'?: readonly string[];
  /** Environment variables that stand in for a missing value. */
  readonly 'x-env'?: readonly string[];
  readonly 'x-no-log'?: boolean;
  /** `~` and `$VARIABLE` are expanded. */
  readonly 'x-path'?: boolean;
  /** The module gets Python's `Value`, so that `1.0` and keys that are not text survive. */
  readonly 'x-exact'?: boolean;
  readonly 'x-mutually-exclusive'?: readonly (readonly string[])[];
  readonly 'x-required-one-of'?: readonly (readonly string[])[];
  readonly 'x-required-together'?: readonly (readonly string[])[];
  /** Each rule: an argument, a value of it, the arguments then needed, and whether one of them is enough. */
  readonly 'x-required-if'?: readonly (readonly [string, Json, readonly string[], boolean?])[];
}

/** A file in schemas/. */
export interface ModuleSchema extends ArgumentSchema {
  /** The module's short name. */
  readonly title: string;
  /** Files in schemas/fragments/ whose arguments this module also takes. The build merges them in. */
  readonly allOf?: readonly { readonly $ref: string }[];
  /** The collections whose module of this name this one stands in for. */
  readonly 'x-collections'?: readonly string[];
  /** Other short names. */
  readonly 'x-names'?: readonly string[];
  /** Result keys. */
  readonly 'x-returns'?: Readonly<Record<string, { readonly type: string; readonly description: string }>>;
  /** Whole tasks. */
  readonly 'x-examples'?: readonly Json[];
}

export interface ValidationError {
  readonly keyword: string;
  readonly instancePath: string;
  readonly params: Readonly<Record<string, unknown>>;
  readonly message?: string;
}

/** A schema compiled by ajv. */
export interface Validator<Arguments> {
  (data: unknown): data is Arguments;
  errors?: readonly ValidationError[] | null;
}

/** What the build makes of a schema, as `#generated/specs/NAME.js`. */
export interface ModuleSpec<Arguments> {
  readonly schema: ModuleSchema;
  readonly validate: Validator<Arguments>;
}
