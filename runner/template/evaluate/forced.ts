import type { Value } from '../../../modules/values/value.ts';
import type { Named } from '../plugins.ts';
import type { LazyValues } from './lazy.ts';
import { after, mapEach, type Pending } from './pending.ts';

/** Calls `use` with the arguments rendered at every depth. */
export function withForced<Result>(
  args: Value[],
  named: Named,
  values: LazyValues,
  use: (args: Value[], named: Named) => Pending<Result>,
  keepUndefined = false,
): Pending<Result> {
  if (named.size === 0 && args.every((arg) => typeof arg !== 'object')) return use(args, named);
  const forced = mapEach([...args, ...named.values()], (value) => values.force(value, keepUndefined));
  return after(forced, (all) => {
    const entries = Array.from(named.keys(), (name, index): [string, Value] => [
      name,
      all[args.length + index] ?? null,
    ]);
    return use(all.slice(0, args.length), new Map(entries));
  });
}
