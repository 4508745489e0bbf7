import { InputError } from '../values/errors.ts';
import type { ModuleSpec, ValidationError } from './schema.ts';
import { didYouMean } from './suggest.ts';

/** Checks coerced arguments against the compiled schema, and words a refusal as Ansible does. */
export function validateArguments<Arguments>({ validate }: ModuleSpec<Arguments>, coerced: unknown): Arguments {
  if (validate(coerced)) return coerced;
  const [error] = validate.errors ?? [];
  throw new InputError(error ? describe(error, coerced) : 'the arguments are not valid');
}

function describe({ keyword, instancePath, params, message }: ValidationError, coerced: unknown): string {
  const steps = instancePath.split('/').slice(1);
  const name = steps.filter((step) => !/^\d+$/.test(step)).join('.');
  if (keyword !== 'enum' || !Array.isArray(params.allowedValues)) return `argument '${name}' ${message}`;
  const choices = params.allowedValues.map(String);
  const got = String(steps.reduce((holder, step) => Reflect.get(Object(holder), step), coerced));
  const hint = didYouMean(got, choices);
  return `value of ${name} must be one of: ${choices.join(', ')}, got: ${got}${hint && `.${hint}`}`;
}
