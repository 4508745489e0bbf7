import { Range, type Value } from '../../../modules/values/value.ts';
import { defineMacro } from '../objects/macro.ts';
import { namesRead, renewVariables } from '../older/rounds.ts';
import { TemplateSyntaxError } from '../syntax/error.ts';
import type { MacroDefinition, Statement, StatementKinds } from '../syntax/tree.ts';
import { extend, importNames, include, renderBlock } from './composition.ts';
import {
  type CompileOptions,
  compileCall,
  compileExpression,
  compileHeld,
  compilePlugin,
  compileTest,
} from './expressions.ts';
import { compileFor, JUMPS } from './for.ts';
import { shallowCopy } from './lazy.ts';
import { located } from './located.ts';
import { capture, type Output } from './output.ts';
import { after, each, reduceEach } from './pending.ts';
import type { Block, Execute, Scope } from './scope.ts';
import { isContainer } from './settled.ts';

export interface StatementOptions extends CompileOptions {
  /** Collects the template's blocks. */
  readonly blocks: Map<string, Omit<Block, 'frame'>>;
  /** The template may use `break` or `continue`. */
  readonly jumps: boolean;
  readonly inLoop: boolean;
  /** In a template that `mutates`, the names that are read in the statements around. */
  readonly namesAround: readonly string[];
}

type Compilers = { [Kind in keyof StatementKinds]: (node: Statement<Kind>, options: StatementOptions) => Execute };

export function compileStatements(nodes: readonly Statement[], options: StatementOptions): Execute {
  const steps = nodes.map((node) => compileStatement(node, options));
  const [first] = steps;
  return first && steps.length === 1 ? first : (scope, output) => each(steps, (step) => step(scope, output));
}

function compileStatement<Kind extends keyof StatementKinds>(
  node: Statement<Kind>,
  options: StatementOptions,
): Execute {
  const execute = COMPILERS[node.kind](node, options);
  const { kind, offset } = node;
  return kind === 'data'
    ? execute
    : (scope, output) => located(scope.frame.locate, offset, () => execute(scope, output));
}

const COMPILERS: Compilers = {
  data:
    ({ text }) =>
    (_, output) =>
      output.write(text),
  print({ value }, options) {
    const evaluate = compileHeld(value, options);
    // What is printed stays as it was, whatever the template does to it later.
    const keep = (result: Value): Value => (options.mutates && isContainer(result) ? shallowCopy(result) : result);
    const write = (result: Value, { frame }: Scope, output: Output): void =>
      output.write(result instanceof Range && frame.evaluation.older ? [...result] : keep(result));
    return (scope, output) => output.muted || after(evaluate(scope), (result) => write(result, scope, output));
  },
  if: ({ branches, otherwise }, options) =>
    branches.reduceRight(
      (next: Execute, { test, body, offset }): Execute => {
        const [decide, execute] = [compileTest(test, options), compileStatements(body, options)];
        return (scope, output) =>
          after(
            located(scope.frame.locate, offset, () => decide(scope)),
            (held) => (held ? execute : next)(scope, output),
          );
      },
      compileStatements(otherwise, options),
    ),
  for(node, options) {
    const own = [...new Set(options.mutates ? namesRead(node.body) : [])].filter(
      (name) => !options.namesAround.includes(name),
    );
    const steps = compileStatements(node.body, {
      ...options,
      inLoop: true,
      namesAround: [...options.namesAround, ...own],
    });
    const renewing: Execute = (scope, output) =>
      after(scope.frame.evaluation.older && renewVariables(own, scope), () => steps(scope, output));
    return compileFor(node, own.length > 0 ? renewing : steps, compileStatements(node.otherwise, options), options);
  },
  do({ value }, options) {
    const evaluate = compileExpression(value, options);
    return (scope) => evaluate(scope);
  },
  jump({ to, offset }, { inLoop }) {
    if (!inLoop) throw new TemplateSyntaxError(`'${to}' outside loop`, offset);
    return () => {
      throw JUMPS[to];
    };
  },
  set({ target, value }, options) {
    const evaluate = compileHeld(value, options);
    return (scope) => after(evaluate(scope), (result) => scope.assign(target, result));
  },
  capture({ target, filters, body }, options) {
    const execute = compileStatements(body, options);
    const steps = filters.map((filter) => compilePlugin('filter', filter, options));
    return (scope, output) => {
      const filtered = after(capture(execute, scope.child()), (value) =>
        reduceEach(steps, value, (input, step) => step(scope, input)),
      );
      return after(filtered, (value) => (target ? scope.assign(target, value) : output.write(value)));
    };
  },
  with({ bindings, body }, options) {
    const execute = compileStatements(body, options);
    const compiled = bindings.map(({ target, value }) => ({ target, evaluate: compileHeld(value, options) }));
    return (scope, output) => {
      const inner = scope.child();
      const bound = each(compiled, ({ target, evaluate }) =>
        after(evaluate(scope), (value) => inner.assign(target, value)),
      );
      return after(bound, () => execute(inner, output));
    };
  },
  // Ansible accepts the tag, and escapes nothing.
  autoescape: ({ body, offset }, options) => COMPILERS.with({ kind: 'with', bindings: [], body, offset }, options),
  macro({ macro }, options) {
    const define = compileMacro(macro, options);
    return (scope) => scope.assign(macro.name, define(scope));
  },
  call({ call, caller }, options) {
    const [invoke, define] = [compileCall(call, options), compileMacro(caller, options)];
    return (scope, output) => after(invoke(scope, define(scope)), (value) => output.write(value));
  },
  include(node, options) {
    const evaluate = compileExpression(node.template, options);
    return (scope, output) => after(evaluate(scope), (names) => include(node, names, scope, output));
  },
  import(node, options) {
    const evaluate = compileExpression(node.template, options);
    return (scope) => after(evaluate(scope), (name) => importNames(node, name, scope));
  },
  extends({ template }, options) {
    const evaluate = compileExpression(template, options);
    return (scope, output) => after(evaluate(scope), (name) => extend(name, scope, output));
  },
  block({ name, scoped, required, body, offset }, options) {
    const execute = compileStatements(body, { ...options, inLoop: false });
    if (options.blocks.has(name)) throw new TemplateSyntaxError(`block '${name}' defined twice`, offset);
    options.blocks.set(name, { execute, required });
    return (scope, output) => output.muted || renderBlock(name, scoped ? scope : (scope.frame.root ?? scope), output);
  },
};

function compileMacro(macro: MacroDefinition, options: StatementOptions): (scope: Scope) => Value {
  const namesAround = options.mutates ? [...options.namesAround, ...namesRead(macro.body)] : [];
  const body = compileStatements(macro.body, { ...options, inLoop: false, namesAround });
  const fallbacks = macro.parameters.map(({ fallback }) => fallback && compileHeld(fallback, options));
  return (scope) => defineMacro(macro, fallbacks, body, scope);
}
