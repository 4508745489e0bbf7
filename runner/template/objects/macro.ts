import { InputError } from '../../../modules/values/errors.ts';
import { tuple, type Value } from '../../../modules/values/value.ts';
import { capture } from '../evaluate/output.ts';
import { after, each, type Pending } from '../evaluate/pending.ts';
import type { Evaluate, Execute, Scope } from '../evaluate/scope.ts';
import type { Named } from '../plugins.ts';
import type { MacroDefinition } from '../syntax/tree.ts';
import { Undefined } from '../undefined.ts';
import { type Call, Callable } from './object.ts';

/** A macro that sees the names of `scope`. `fallbacks` are its parameters' defaults. */
export function defineMacro(
  definition: MacroDefinition,
  fallbacks: readonly (Evaluate | undefined)[],
  body: Execute,
  scope: Scope,
): Value {
  return new Macro(definition, (args, named) =>
    scope.frame.evaluation.descend(() => {
      const inner = scope.child();
      return after(bindParameters(definition, fallbacks, args, named, inner), () => capture(body, inner));
    }),
  );
}

class Macro extends Callable {
  override readonly typeName = 'Macro';

  constructor(
    private readonly definition: MacroDefinition,
    call: Call,
  ) {
    super(call, true, true);
  }

  override attribute(name: string): Value | undefined {
    const { parameters, reads } = this.definition;
    if (name === 'name') return this.definition.name;
    if (name === 'arguments') return tuple(parameters.map((parameter) => parameter.name));
    return /^(catch_kwargs|catch_varargs|caller)$/.test(name) ? reads.has(name.replace('catch_', '')) : undefined;
  }

  override toString(): string {
    return `<Macro '${this.definition.name}'>`;
  }
}

function bindParameters(
  { name: macro, parameters, reads }: MacroDefinition,
  fallbacks: readonly (Evaluate | undefined)[],
  args: readonly Value[],
  named: Named,
  scope: Scope,
): Pending<void> {
  const { names } = scope;
  const rest = new Map(named);
  const take = (name: string): Value | undefined => {
    const value = rest.get(name);
    rest.delete(name);
    return value;
  };
  const given = parameters.map(({ name }, index) => (index < args.length ? args[index] : take(name)));
  if (reads.has('caller')) names.set('caller', take('caller') ?? new Undefined('No caller defined'));
  if (reads.has('kwargs')) names.set('kwargs', rest);
  else if (rest.size > 0) throw new InputError(`macro '${macro}' takes no keyword argument '${[...rest.keys()][0]}'`);
  if (reads.has('varargs')) names.set('varargs', tuple(args.slice(parameters.length)));
  else if (args.length > parameters.length) {
    throw new InputError(`macro '${macro}' takes not more than ${parameters.length} argument(s)`);
  }
  return each(parameters, ({ name }, index) => {
    const [value, fallback] = [given[index], fallbacks[index]];
    if (value !== undefined) return names.set(name, value);
    if (fallback) return after(fallback(scope), (result) => names.set(name, result));
    return names.set(name, new Undefined(`parameter '${name}' was not provided`));
  });
}
