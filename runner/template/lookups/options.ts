import { COERCIONS } from '../../../modules/sdk/coerce.ts';
import { didYouMean } from '../../../modules/sdk/suggest.ts';
import { readBoolean } from '../../../modules/values/boolean.ts';
import { InputError } from '../../../modules/values/errors.ts';
import { repr } from '../../../modules/values/text.ts';
import { isInt, type Value } from '../../../modules/values/value.ts';
import type { Lookup, Named } from '../plugins.ts';

export type Lookups = Readonly<Record<string, Lookup>>;

/** A lookup's options: those inside a term win over named arguments. As in Ansible, `none` means the default. */
export function readOptions<Defaults extends Readonly<Record<string, Value>>>(
  defaults: Defaults,
  named: Named,
  inline: Named = new Map(),
): Record<keyof Defaults, Value> {
  const names = Object.keys(defaults);
  for (const name of inline.keys()) {
    if (!names.includes(name)) throw new InputError(`'${name}' is not a valid option.${didYouMean(name, names)}`);
  }
  const given = [...named, ...inline].filter(([, value]) => value !== null);
  return { ...defaults, ...Object.fromEntries(given) };
}

/** What is no boolean counts as false. */
export function flagOption(value: Value): boolean {
  return readBoolean(value) ?? false;
}

export function integerOption(value: Value, name: string): number {
  const number = COERCIONS.integer.convert(value);
  if (isInt(number)) return Number(number);
  throw new InputError(`'${name}' has an invalid value: Invalid value provided for 'integer': ${repr(value)}`);
}
