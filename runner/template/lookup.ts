import { InputError, messageOf } from '../../modules/values/errors.ts';
import { repr } from '../../modules/values/text.ts';
import { isTruthy, type Value } from '../../modules/values/value.ts';
import { carryingMarks } from './evaluate/carry.ts';
import { withForced } from './evaluate/forced.ts';
import { blame, requirePlugin } from './evaluate/invoke.ts';
import { after, attempt, mapEach, type Pending } from './evaluate/pending.ts';
import { isContainer } from './evaluate/settled.ts';
import { bare } from './marked-text.ts';
import { iterate } from './operators/sequence.ts';
import type { Named, PluginContext } from './plugins.ts';
import { defined, UndefinedError } from './undefined.ts';

/** `lookup()`, and with `wantsList` `query()`. */
export function callLookup(
  [first = null, ...terms]: Value[],
  given: Named,
  context: PluginContext,
  wantsList: boolean,
): Pending<Value> {
  const name = defined(bare(first));
  if (typeof name !== 'string') throw new InputError(`a lookup's name must be text, not ${repr(name)}`);
  const named = new Map(given);
  const asList = wantsList || isTruthy(named.get('wantlist') ?? false);
  const errors = defined(bare(named.get('errors') ?? 'strict'));
  named.delete('wantlist');
  named.delete('errors');
  const recover = (error: unknown): Value => {
    const { signal, warn } = context.surroundings;
    if ((errors !== 'ignore' && errors !== 'warn') || error instanceof UndefinedError || signal.aborted) throw error;
    if (errors === 'warn') warn(messageOf(error));
    return asList ? [] : null;
  };
  const run = (): Pending<Value> =>
    after(runLookup(name, terms, named, context), (items) => {
      const value = asList ? items : unwrap(items);
      if (!name.endsWith('template')) context.older?.made(name, value);
      return value;
    });
  return after(requirePlugin('lookup', name, context.surroundings), () => attempt(run, recover));
}

export function runLookup(name: string, terms: Value[], named: Named, context: PluginContext): Pending<Value[]> {
  return after(requirePlugin('lookup', name, context.surroundings), (lookup) => {
    const run = (terms: Value[], named: Named): Pending<Value[]> =>
      attempt(
        () => lookup(terms, named, context),
        (error) => blame('lookup', name, error, context),
      );
    if (!lookup.takesUndefined) [...terms, ...named.values()].forEach(context.older ? defined : checkDefined);
    if (lookup.keepsMarks)
      return after(
        mapEach(terms, (term) => context.values.forceHeld(term, true)),
        (held) => run(held, named),
      );
    if (!lookup.rearranges) return withForced(terms, named, context.values, run, true);
    const items = after(context.values.force(terms, true), (plain) =>
      withForced(
        [],
        named,
        context.values,
        (_, options) => carryingMarks([plain], ([given = null]) => run([...iterate(given)], options)),
        true,
      ),
    );
    return after(items, (list) => (Array.isArray(list) ? list : [list]));
  });
}

/** An undefined name in the call itself stops a lookup. One inside a variable matters only if the lookup uses it. */
function checkDefined(argument: Value): void {
  for (const part of isContainer(argument) ? argument.values() : [argument]) defined(part);
}

function unwrap(items: Value[]): Value {
  if (items.length === 1) return items[0] ?? null;
  const texts = items.map(bare);
  return items.length > 0 && texts.every((item) => typeof item === 'string') ? texts.join(',') : items;
}
