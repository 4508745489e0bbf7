import { InputError } from '../../../modules/values/errors.ts';
import { isDict, typeName, type Value } from '../../../modules/values/value.ts';
import type { Named } from '../plugins.ts';
import type { Arguments, Expression } from '../syntax/tree.ts';
import { defined } from '../undefined.ts';
import { NO_NAMES } from './invoke.ts';
import type { LazyValues } from './lazy.ts';
import { after, mapEach, type Pending } from './pending.ts';
import type { Evaluate, Scope } from './scope.ts';

type UseArguments = (args: Value[], named: Named) => Pending<Value>;

/** The arguments of a call, filter or test, with `*` and `**` spread. */
export function compileArguments(
  { positional, named, star, stars }: Arguments,
  compile: (node: Expression) => Evaluate,
  compilePositional = compile,
): (scope: Scope, use: UseArguments) => Pending<Value> {
  const nodes = [...positional, ...named.map(([, value]) => value)];
  const parts = nodes.map((node, index) => (index < positional.length ? compilePositional : compile)(node));
  if (parts.length === 0 && !star && !stars) return (_, use) => use([], NO_NAMES);
  const plain = (scope: Scope, use: UseArguments): Pending<Value> =>
    after(
      mapEach(parts, (part) => part(scope)),
      (all) => {
        if (named.length === 0) return use(all, NO_NAMES);
        const given = all.splice(positional.length);
        return use(all, new Map(named.map(([name], index) => [name, given[index] ?? null])));
      },
    );
  if (!star && !stars) return plain;
  const list = compile(star ?? { kind: 'list', items: [] });
  const dict = compile(stars ?? { kind: 'dict', entries: [] });
  return (scope, use) =>
    plain(scope, (args, given) => {
      const more = after(list(scope), (value) => scope.frame.evaluation.values.items(value));
      const all = (): Pending<Named> =>
        after(dict(scope), (value) => mergeNamed(given, value, scope.frame.evaluation.values));
      return after(more, (items) => after(all(), (names) => use(args.concat(items), names)));
    });
}

function mergeNamed(given: Named, value: Value, values: LazyValues): Pending<Named> {
  const dict = values.open(defined(value));
  if (!isDict(dict)) throw new InputError(`argument after ** must be a mapping, not ${typeName(dict)}`);
  const entries = mapEach([...dict], ([name, member]) => {
    if (typeof name !== 'string') throw new InputError('keywords must be strings');
    if (given.has(name)) throw new InputError(`got multiple values for keyword argument '${name}'`);
    return after(values.hold(member), (ready): [string, Value] => [name, ready]);
  });
  return after(entries, (ready) => new Map([...given, ...ready]));
}
