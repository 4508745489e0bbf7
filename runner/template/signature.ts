import { didYouMean } from '../../modules/sdk/suggest.ts';
import { InputError } from '../../modules/values/errors.ts';
import type { Value } from '../../modules/values/value.ts';
import type { Filter, Named, PluginContext } from './plugins.ts';

/** Marks a parameter that has no default. */
export const REQUIRED = Symbol('required');

/** Parameters in their order, each with its default. */
export type Signature = Readonly<Record<string, Value | typeof REQUIRED>>;
export type Bound<Parameters extends Signature> = Record<keyof Parameters, Value>;

/** A filter or test with a Python signature: `withSignature({ width: 80 }, (input, { width }) => ...)`. */
export function withSignature<Parameters extends Signature, Result>(
  signature: Parameters,
  apply: (input: Value, args: Bound<Parameters>, context: PluginContext) => Result | Promise<Result>,
): Filter<Result> {
  return (input, args, named, context) => apply(input, bind(signature, args, named), context);
}

/** Matches positional and named arguments to parameters, as a Python call does. */
export function bind<Parameters extends Signature>(
  signature: Parameters,
  args: readonly Value[],
  named: Named,
): Bound<Parameters> {
  const names = Object.keys(signature);
  if (args.length > names.length) throw new InputError(`takes at most ${names.length} arguments, got ${args.length}`);
  for (const name of named.keys()) {
    const position = names.indexOf(name);
    if (position < 0) throw new InputError(`got an unexpected keyword argument '${name}'.${didYouMean(name, names)}`);
    if (position < args.length) throw new InputError(`got multiple values for argument '${name}'`);
  }
  const bound: Record<string, Value> = {};
  names.forEach((name, position) => {
    const value = position < args.length ? args[position] : named.has(name) ? named.get(name) : signature[name];
    if (value === REQUIRED || value === undefined) throw new InputError(`missing required argument '${name}'`);
    bound[name] = value;
  });
  // The loop gave every parameter a value.
  return bound as Bound<Parameters>;
}
