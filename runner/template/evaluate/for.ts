import { InputError } from '../../../modules/values/errors.ts';
import type { Value } from '../../../modules/values/value.ts';
import { Loop } from '../objects/loop.ts';
import { iterate } from '../operators/sequence.ts';
import type { Statement } from '../syntax/tree.ts';
import { type CompileOptions, compileExpression, compileTest } from './expressions.ts';
import { capture, type Output } from './output.ts';
import { after, type Pending, repeat } from './pending.ts';
import type { Execute, Scope } from './scope.ts';

export function compileFor(
  node: Statement<'for'>,
  body: Execute,
  otherwise: Execute,
  options: CompileOptions,
): Execute {
  const evaluate = compileExpression(node.items, options);
  const test = node.test && compileTest(node.test, options);

  const run = (source: Value, depth: number, scope: Scope, output: Output): Pending<unknown> => {
    const { evaluation } = scope.frame;
    const { values } = evaluation;
    const fixed = Array.isArray(source) ? undefined : iterate(values.open(source));
    const counted = (fixed ?? iterate(values.open(source))).length;
    evaluation.step(counted);
    let position = 0;

    const bind = (item: Value): Pending<Scope> => {
      const inner = scope.child();
      return after(inner.assign(node.target, item), () => inner);
    };
    const take = (taken: Value[]): Pending<boolean> => {
      // As in Python, a loop over a list sees what its body adds to the list or takes from it.
      const next = (fixed ?? iterate(values.open(source)))[position++];
      if (next === undefined) return false;
      if (position > counted) evaluation.step();
      return after(values.resolve(next), (item) =>
        after(test ? after(bind(item), test) : true, (isKept) => {
          if (isKept) taken.push(item);
          return true;
        }),
      );
    };
    const loop = new Loop(take, depth, (items) => {
      if (!node.recursive) throw new InputError("The loop must have the 'recursive' marker to be called recursively.");
      return evaluation.descend(() => capture((_, inner) => run(items, depth + 1, scope, inner), scope));
    });
    const round = (inner: Scope): Pending<boolean> => {
      inner.names.set('loop', loop);
      return after(body(inner, output), () => true);
    };
    const done = repeat(() =>
      after(loop.itemAt(++loop.index), (item) => item !== undefined && after(bind(item), round)),
    );
    return after(done, () => loop.taken.length === 0 && otherwise(scope.child(), output));
  };
  return (scope, output) => after(evaluate(scope), (source) => run(source, 0, scope, output));
}
