import { didYouMean } from '../../../modules/sdk/suggest.ts';
import { InputError, messageOf } from '../../../modules/values/errors.ts';
import { TimedOut } from '../../../modules/values/turns.ts';
import { typeName, type Value } from '../../../modules/values/value.ts';
import { bare, hasMarks, SafeText } from '../marked-text.ts';
import { Callable } from '../objects/object.ts';
import { olderPlugin } from '../older/plugins.ts';
import type { Filter, Named, PluginContext, TemplateSurroundings } from '../plugins.ts';
import { findPlugin, type PluginKind, type Plugins, pluginNames } from '../registry.ts';
import { toUndefined, Undefined, UndefinedError } from '../undefined.ts';
import { VaultText } from '../vault-text.ts';
import { carryingMarks } from './carry.ts';
import { withForced } from './forced.ts';
import { after, attempt, type Pending } from './pending.ts';

export const NO_NAMES: Named = new Map();

export function requirePlugin<Kind extends PluginKind>(
  kind: Kind,
  name: string,
  { foreignPlugins }: TemplateSurroundings,
): Pending<Plugins[Kind]> {
  const plugin = findPlugin(kind, name, foreignPlugins);
  if (!(plugin instanceof Promise)) return plugin;
  return plugin.then(async (found) => {
    if (found) return found;
    const problem = kind === 'lookup' ? `The lookup plugin '${name}' was not found.` : `No ${kind} named '${name}'.`;
    const advice = foreignPlugins?.adviceFor(kind, name);
    const hint = didYouMean(name, await pluginNames(kind));
    throw new InputError(problem + hint + (advice ? ` ${advice}` : ''), undefined, { kind, name, isNearMiss: !!hint });
  });
}

/** Applies a filter or test to resolved values. What is undefined in them makes the result undefined. */
export function applyPlugin(
  kind: 'filter' | 'test',
  name: string,
  input: Value,
  args: Value[],
  named: Named,
  context: PluginContext,
): Pending<Value> {
  return after<Filter, Value>(requirePlugin(kind, name, context.surroundings), (found) => {
    const plugin = context.older ? olderPlugin(kind, name, found) : found;
    const { lazy, keepsMarks, takesUndefined } = plugin;
    const missing = takesUndefined ? undefined : input instanceof Undefined ? input : firstUndefined(args, named);
    if (missing) return missing;
    const apply = (input: Value, args: Value[], named: Named): Pending<Value> =>
      attempt(
        () => plugin(input, args, named, context),
        (error) => blame(kind, name, error, context),
      );
    const run = (): Pending<Value> => {
      if (keepsMarks) return apply(input, args, named);
      if (lazy) return apply(bare(input), args.map(bare), bareNamed(named));
      const passed = plugin.passesInput && input instanceof VaultText ? input : undefined;
      return after(context.values.force(input, takesUndefined), (forced) =>
        withForced(
          args,
          named,
          context.values,
          (args, named) =>
            passed || (kind === 'filter' && (hasMarks(forced) || args.some(hasMarks)))
              ? carryingMarks([passed ?? forced, ...args], ([first = null, ...rest]) => apply(first, rest, named))
              : apply(forced, args, named),
          takesUndefined,
        ),
      );
    };
    return after(attempt(run, toUndefined), (result) => {
      context.older?.made(name, result instanceof SafeText ? bare(result) : result);
      return context.values.resolve(result);
    });
  });
}

export function callValue(callee: Value, args: Value[], named: Named, context: PluginContext): Pending<Value> {
  if (callee instanceof Undefined) return callee;
  if (!(callee instanceof Callable)) throw new InputError(`'${typeName(callee)}' object is not callable`);
  const missing = callee.takesUndefined || context.older ? undefined : firstUndefined(args, named);
  const call = (): Pending<Value> =>
    callee.keepsMarks ? callee.call(args, named, context) : callee.call(args.map(bare), bareNamed(named), context);
  const result = missing ?? attempt(call, toUndefined);
  return after(result, (ready) => context.values.resolve(ready));
}

/** Throws a plugin's error with the plugin's name, unless it comes from a template that the plugin rendered. */
export function blame(kind: PluginKind, name: string, error: unknown, { surroundings }: PluginContext): never {
  const place = error instanceof InputError ? error.place : undefined;
  if (error instanceof UndefinedError || error instanceof RangeError || surroundings.signal.aborted) throw error;
  if (error instanceof TimedOut || messageOf(error).startsWith('Recursive loop')) throw error;
  throw new InputError(`The ${kind} plugin '${name}' failed: ${messageOf(error)}`, place);
}

function bareNamed(named: Named): Named {
  return named.size === 0 ? named : new Map(Array.from(named, ([name, value]) => [name, bare(value)]));
}

function firstUndefined(args: readonly Value[], named: Named): Undefined | undefined {
  return (named.size === 0 ? args : [...args, ...named.values()]).find((value) => value instanceof Undefined);
}
