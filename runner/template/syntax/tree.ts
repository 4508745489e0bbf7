import type { Value } from '../../../modules/values/value.ts';
import type { PluginKind } from '../registry.ts';

export type ArithmeticOperator = '+' | '-' | '*' | '/' | '//' | '%' | '**' | '~';
export type CompareOperator = '==' | '!=' | '<' | '<=' | '>' | '>=' | 'in' | 'not in';

/** The fields of each kind of expression. */
export interface ExpressionKinds {
  constant: { value: Value };
  name: { name: string; offset: number };
  list: { items: Expression[] };
  tuple: { items: Expression[] };
  dict: { entries: [Expression, Expression][] };
  attribute: { owner: Expression; name: string; offset: number };
  item: { owner: Expression; key: Expression; offset: number };
  slice: { owner: Expression; bounds: Expression[] };
  call: { callee: Expression; args: Arguments };
  filter: { input: Expression; plugin: PluginCall };
  test: { input: Expression; plugin: PluginCall };
  unary: { operator: '-' | '+' | 'not'; operand: Expression };
  arithmetic: { operator: ArithmeticOperator; left: Expression; right: Expression };
  logic: { operator: 'and' | 'or'; left: Expression; right: Expression };
  compare: { first: Expression; links: { operator: CompareOperator; operand: Expression }[] };
  choice: { test: Expression; yes: Expression; no: Expression | undefined };
}

export type Expression<Kind extends keyof ExpressionKinds = keyof ExpressionKinds> = {
  [Each in Kind]: { kind: Each } & ExpressionKinds[Each];
}[Kind];

export interface Arguments {
  positional: Expression[];
  named: [string, Expression][];
  /** `*args` */
  star?: Expression;
  /** `**kwargs` */
  stars?: Expression;
}

export interface PluginCall {
  name: string;
  args: Arguments;
}

/** What `set`, `for` and `with` assign to: a name, an attribute of a namespace, or several targets. */
export type Target = string | { namespace: string; attribute: string } | Target[];

export interface MacroDefinition {
  name: string;
  parameters: { name: string; fallback: Expression | undefined }[];
  body: Statement[];
  /** The names that the body reads: `caller`, `varargs` and `kwargs` are accepted only if it reads them. */
  reads: ReadonlySet<string>;
}

/** The fields of each kind of statement. */
export interface StatementKinds {
  data: { text: string };
  print: { value: Expression };
  if: { branches: { test: Expression; body: Statement[]; offset: number }[]; otherwise: Statement[] };
  for: {
    target: Target;
    items: Expression;
    test: Expression | undefined;
    recursive: boolean;
    body: Statement[];
    otherwise: Statement[];
  };
  do: { value: Expression };
  jump: { to: 'break' | 'continue' };
  set: { target: Target; value: Expression };
  /** A block `set`, or without a target a `filter` block. */
  capture: { target: Target | undefined; filters: PluginCall[]; body: Statement[] };
  with: { bindings: { target: Target; value: Expression }[]; body: Statement[] };
  autoescape: { enabled: Expression; body: Statement[] };
  macro: { macro: MacroDefinition };
  call: { call: Expression<'call'>; caller: MacroDefinition };
  include: { template: Expression; ignoreMissing: boolean; withContext: boolean };
  /** Binds the whole template to one name, or what it exports to `[name, alias]` pairs. */
  import: { template: Expression; names: string | [string, string][]; withContext: boolean };
  extends: { template: Expression };
  block: { name: string; scoped: boolean; required: boolean; body: Statement[] };
}

export type Statement<Kind extends keyof StatementKinds = keyof StatementKinds> = {
  [Each in Kind]: { kind: Each; offset: number } & StatementKinds[Each];
}[Kind];

export interface ExtensionTag {
  readonly name: 'do' | 'break' | 'continue';
  readonly offset: number;
}

/** A filter, test or lookup that a template names. */
export interface Reference {
  readonly kind: PluginKind;
  readonly name: string;
  readonly offset: number;
  /** It is sought only when evaluation reaches it, as under an `if`. Any other must exist before the template runs. */
  conditional: boolean;
}
