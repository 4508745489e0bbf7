import { type Dict, isTruthy, tuple, type Value } from '../../../modules/values/value.ts';
import { looksLikeTemplate, TemplateText } from '../authored.ts';
import { bare, SafeText } from '../marked-text.ts';
import { keepSafe } from '../methods/safe.ts';
import { specialAttribute } from '../older/attributes.ts';
import { negate, positive } from '../operators/arithmetic.ts';
import { slice } from '../operators/sequence.ts';
import { LOOKUP_FUNCTIONS } from '../syntax/expressions.ts';
import type { Expression, ExpressionKinds, PluginCall } from '../syntax/tree.ts';
import { BLANK, Undefined } from '../undefined.ts';
import { newKey } from '../vault-keys.ts';
import { LockedValue } from '../vault-text.ts';
import { compileArguments } from './arguments.ts';
import { ARITHMETIC, holds } from './binary.ts';
import type { Evaluation } from './evaluation.ts';
import { applyPlugin, callValue } from './invoke.ts';
import type { LazyValues } from './lazy.ts';
import { after, attempt, mapEach, type Pending } from './pending.ts';
import type { Evaluate, Scope } from './scope.ts';

export interface CompileOptions {
  /** Where a string literal that looks like a template is one: all over a conditional, and as a lookup's argument. */
  readonly embedded?: 'everywhere' | 'as argument' | 'only in 2.18' | undefined;
  /** The template calls a method that changes a list or dict, so its own literals are worth tracking. */
  readonly mutates: boolean;
}

type Compilers = { [Kind in keyof ExpressionKinds]: (node: Expression<Kind>, options: CompileOptions) => Evaluate };

/** The expressions that pass a literal on unchanged. */
const PASSING_KINDS: ReadonlySet<string> = new Set(['constant', 'list', 'tuple', 'dict', 'choice', 'logic']);

/** These take a `!vault` value without its password. */
const NEEDING_NO_PASSWORD = /^(?:ansible\.(?:builtin|legacy)\.)?(?:unvault|vault_encrypted)$/;

/** An expression as a function of its scope. Its value is resolved, though its members may not be. */
export function compileExpression<Kind extends keyof ExpressionKinds>(
  node: Expression<Kind>,
  options: CompileOptions,
): Evaluate {
  const isComputed = options.embedded === 'as argument' && !PASSING_KINDS.has(node.kind);
  return COMPILERS[node.kind](node, isComputed ? { ...options, embedded: 'only in 2.18' } : options);
}

/** As `compileExpression`, for a value that is passed on: a marked text stays one. */
export function compileHeld(node: Expression, options: CompileOptions): Evaluate {
  const evaluate = compileExpression(node, options);
  if (node.kind === 'constant') return evaluate;
  return (scope) => valuesOf(scope).held(evaluate(scope));
}

export function compileTest(node: Expression, options: CompileOptions): (scope: Scope) => Pending<boolean> {
  const evaluate = compileExpression(node, options);
  return (scope) => after(evaluate(scope), (value) => isTruthy(valuesOf(scope).open(value)));
}

export function compilePlugin(
  kind: 'filter' | 'test',
  plugin: PluginCall,
  options: CompileOptions,
): (scope: Scope, input: Value) => Pending<Value> {
  const withArguments = compileArguments(plugin.args, (part) => compileArgument(part, options));
  return (scope, input) =>
    withArguments(scope, (args, named) => applyPlugin(kind, plugin.name, input, args, named, scope.frame.evaluation));
}

/** A call, to which a `call` block adds its `caller`. */
export function compileCall(
  node: Expression<'call'>,
  options: CompileOptions,
): (scope: Scope, caller?: Value) => Pending<Value> {
  const isLookup = node.callee.kind === 'name' && LOOKUP_FUNCTIONS.has(node.callee.name);
  const callee = compileExpression(node.callee, options);
  const ofTerms: CompileOptions = isLookup ? { ...options, embedded: options.embedded ?? 'as argument' } : options;
  const withArguments = compileArguments(
    node.args,
    (part) => compileArgument(part, options),
    (part) => compileArgument(part, ofTerms),
  );
  return (scope, caller) =>
    after(callee(scope), (target) =>
      withArguments(scope, (args, named) =>
        callValue(target, args, caller ? new Map([...named, ['caller', caller]]) : named, scope.frame.evaluation),
      ),
    );
}

const COMPILERS: Compilers = {
  constant({ value }, { embedded }) {
    if (typeof value !== 'string') return () => value;
    if (!embedded || !looksLikeTemplate(value)) return (scope) => valuesOf(scope).resolve(value);
    return ({ frame: { evaluation, locate } }) =>
      embedded === 'only in 2.18' && !evaluation.older
        ? value
        : evaluation.values.resolve(new TemplateText(value, locate(0)));
  },
  name:
    ({ name, offset }) =>
    (scope) => {
      const { evaluation, seesVariables } = scope.frame;
      const own = scope.find(name);
      const value = own === undefined ? evaluation.read(name, seesVariables) : evaluation.values.resolve(own);
      return value === undefined ? new Undefined(`'${name}' is undefined`, scope.frame.locate(offset)) : value;
    },
  list: ({ items }, options) =>
    combine(
      items.map((item) => compileHeld(item, options)),
      (members, values) => (options.mutates ? values.literal(members) : members),
    ),
  tuple: ({ items }, options) =>
    combine(
      items.map((item) => compileHeld(item, options)),
      tuple,
    ),
  dict: ({ entries }, options) =>
    combine(
      entries.flatMap(([key, item]) => [compileHeld(key, options), compileHeld(item, options)]),
      (parts, values) => {
        const dict: Dict = new Map();
        for (let at = 0; at < parts.length; at += 2) dict.set(newKey(dict, parts[at] ?? null), parts[at + 1] ?? null);
        return options.mutates ? values.literal(dict) : dict;
      },
    ),
  attribute({ owner, name, offset }, options) {
    const evaluate = compileHeld(owner, options);
    const read = (value: Value, { values, older, surroundings }: Evaluation): Pending<Value> =>
      (older && specialAttribute(bare(value), name, surroundings)) || values.attribute(value, name);
    return placing(offset, (scope) => after(evaluate(scope), (value) => read(value, scope.frame.evaluation)));
  },
  item: ({ owner, key, offset }, options) =>
    placing(offset, compileItem(compileHeld(owner, options), compileExpression(key, options))),
  slice: ({ owner, bounds }, options) =>
    combine(
      [compileHeld(owner, options), ...bounds.map((part) => compileExpression(part, options))],
      ([value = null, start = null, stop = null, step = null], values) => {
        const part = value instanceof Undefined ? value : slice(values.open(value), start, stop, step);
        return values.resolve(value instanceof SafeText ? keepSafe(part) : part);
      },
    ),
  call: compileCall,
  filter: (node, options) => compileApplication(node, options),
  test: (node, options) => compileApplication(node, options),
  unary({ operator, operand }, options) {
    const evaluate = compileExpression(operand, options);
    const apply = operator === 'not' ? (value: Value) => !isTruthy(value) : operator === '-' ? negate : positive;
    return (scope) => after(evaluate(scope), (value) => apply(valuesOf(scope).open(value)));
  },
  arithmetic({ operator, left, right }, options) {
    const compile = '+*%'.includes(operator) ? compileHeld : compileExpression;
    const [first, second, apply] = [compile(left, options), compile(right, options), ARITHMETIC[operator]];
    const calculate = (a: Value, b: Value, values: LazyValues): Pending<Value> => {
      const result = apply(a, b, values);
      return result instanceof Promise ? result.then((value) => values.resolve(value)) : values.resolve(result);
    };
    return (scope) => after(first(scope), (a) => after(second(scope), (b) => calculate(a, b, valuesOf(scope))));
  },
  logic({ operator, left, right }, options) {
    const [first, second] = [compileExpression(left, options), compileExpression(right, options)];
    return (scope) =>
      after(first(scope), (value) =>
        isTruthy(valuesOf(scope).open(value)) === (operator === 'or') ? value : second(scope),
      );
  },
  compare({ first, links }, options) {
    const start = compileExpression(first, options);
    const steps = links.map(({ operator, operand }) => ({ operator, operand: compileExpression(operand, options) }));
    const follow = (scope: Scope, left: Value, index: number): Pending<Value> => {
      const step = steps[index];
      if (!step) return true;
      return after(step.operand(scope), (right) =>
        after(holds(step.operator, left, right, valuesOf(scope)), (held) => held && follow(scope, right, index + 1)),
      );
    };
    return (scope) => after(start(scope), (left) => follow(scope, left, 0));
  },
  choice({ test, yes, no }, options) {
    const [decide, ifTrue] = [compileTest(test, options), compileExpression(yes, options)];
    const ifFalse = no ? compileExpression(no, options) : () => BLANK;
    return (scope) => after(decide(scope), (held) => (held ? ifTrue(scope) : ifFalse(scope)));
  },
};

function compileItem(owner: Evaluate, key: Evaluate): Evaluate {
  return (scope) =>
    after(owner(scope), (container) =>
      after(key(scope), (sought) =>
        sought instanceof Undefined && scope.frame.evaluation.older ? sought : valuesOf(scope).item(container, sought),
      ),
    );
}

function compileApplication(node: Expression<'filter' | 'test'>, options: CompileOptions): Evaluate {
  const held = compileHeld(node.input, options);
  const input: Evaluate = NEEDING_NO_PASSWORD.test(node.plugin.name)
    ? (scope) => attempt(() => held(scope), lockedValue)
    : held;
  const apply = compilePlugin(node.kind, node.plugin, options);
  const passes = options.mutates && node.kind === 'filter';
  return (scope) => after(input(scope), (value) => apply(scope, passes ? valuesOf(scope).passed(value) : value));
}

function lockedValue(error: unknown): Value {
  if (error instanceof LockedValue) return error.value;
  throw error;
}

function compileArgument(node: Expression, options: CompileOptions): Evaluate {
  const evaluate = compileHeld(node, options);
  return options.mutates ? (scope) => after(evaluate(scope), (value) => valuesOf(scope).passed(value)) : evaluate;
}

function combine(parts: readonly Evaluate[], build: (parts: Value[], values: LazyValues) => Pending<Value>): Evaluate {
  return (scope) =>
    after(
      mapEach(parts, (part) => part(scope)),
      (ready) => build(ready, valuesOf(scope)),
    );
}

function placing(offset: number, evaluate: Evaluate): Evaluate {
  return (scope) =>
    after(evaluate(scope), (value) => {
      if (value instanceof Undefined) value.place ??= scope.frame.locate(offset);
      return value;
    });
}

function valuesOf(scope: Scope): LazyValues {
  return scope.frame.evaluation.values;
}
