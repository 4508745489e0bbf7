import { InputError } from '../../../modules/values/errors.ts';
import type { Value } from '../../../modules/values/value.ts';
import { Loop } from '../objects/loop.ts';
import { iterate } from '../operators/sequence.ts';
import type { Statement } from '../syntax/tree.ts';
import { type CompileOptions, compileExpression, compileTest } from './expressions.ts';
import { capture, type Output } from './output.ts';
import { after, attempt, type Pending, repeat } from './pending.ts';
import type { Execute, Scope } from './scope.ts';

/** What `break` and `continue` throw to their loop. */
export const JUMPS = { break: Symbol('break'), continue: Symbol('continue') };

export function compileFor(
  node: Statement<'for'>,
  body: Execute,
  otherwise: Execute,
  options: CompileOptions & { readonly jumps: boolean },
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
    // As in Jinja, `else` runs unless some round came to its end.
    let finished = false;

    const bind = (item: Value): Pending<Scope> => {
      const inner = scope.child();
      return after(inner.assign(node.target, item), () => inner);
    };
    const take = (taken: Value[]): Pending<boolean> => {
      // As in Python, a loop over a list sees what its body adds to the list or takes from it.
      const next = (fixed ?? iterate(values.open(source)))[position++];
      if (next === undefined) return false;
      if (position > counted) evaluation.step();
      const pause = test && evaluation.turns.pause();
      return after(pause ? pause.then(() => values.hold(next)) : values.hold(next), (item) =>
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
    const finish = (): boolean => {
      finished = true;
      return true;
    };
    const round = (inner: Scope): Pending<boolean> => {
      inner.names.set('loop', loop);
      return options.jumps
        ? attempt(() => after(body(inner, output), finish), goesOn)
        : after(body(inner, output), finish);
    };
    const inTurn = (inner: Scope): Pending<boolean> =>
      evaluation.turns.pause()?.then(() => round(inner)) ?? round(inner);
    const done = repeat(() =>
      after(loop.itemAt(++loop.index), (item) => item !== undefined && after(bind(item), inTurn)),
    );
    return after(done, () => !finished && otherwise(scope.child(), output));
  };
  return (scope, output) => after(evaluate(scope), (source) => run(source, 0, scope, output));
}

function goesOn(thrown: unknown): boolean {
  if (thrown === JUMPS.break || thrown === JUMPS.continue) return thrown === JUMPS.continue;
  throw thrown;
}
