import type { Environment } from '../../../modules/sdk/module.ts';
import { InputError } from '../../../modules/values/errors.ts';
import { typeName, type Value } from '../../../modules/values/value.ts';
import type { LazyValues } from '../evaluate/lazy.ts';
import type { Pending } from '../evaluate/pending.ts';
import type { Container } from '../evaluate/settled.ts';
import type { Named } from '../plugins.ts';
import { type Bound, bind, type Signature } from '../signature.ts';
import { defined } from '../undefined.ts';

/** A method. The members of `self` and of the arguments come unrendered. */
export type Method<Self> = (
  self: Self,
  args: Value[],
  named: Named,
  values: LazyValues,
  env: Environment,
) => Pending<Value>;
export type Methods<Self> = Readonly<Record<string, Method<Self>>>;

type Body<Self, Parameters extends Signature, Result> = (
  self: Self,
  args: Bound<Parameters>,
  values: LazyValues,
  env: Environment,
) => Result;

export function method<Self, Parameters extends Signature>(
  signature: Parameters,
  body: Body<Self, Parameters, Pending<Value>>,
): Method<Self> {
  return (self, args, named, values, env) => body(self, bind(signature, args, named), values, env);
}

/** A method that changes its list or dict, and gives None. */
export function changing<Self extends Container, Parameters extends Signature>(
  signature: Parameters,
  body: Body<Self, Parameters, unknown>,
): Method<Self> {
  return method(signature, (self: Self, args, values, env) => {
    const done = body(values.writable(self), args, values, env);
    return done instanceof Promise ? done.then(() => null) : null;
  });
}

/** An argument that must be text. */
export function text(value: Value): string {
  if (typeof value === 'string') return value;
  throw new InputError(`must be str, not ${typeName(defined(value))}`);
}
