import { InputError, messageOf } from '../../../modules/values/place.ts';
import { compileRegex, type Pattern } from '../../../modules/values/regex/index.ts';
import type { Value } from '../../../modules/values/value.ts';
import { takingUndefined, textOf } from '../filters/arguments.ts';
import type { Lookup } from '../plugins.ts';
import { Undefined } from '../undefined.ts';
import type { Lookups } from './options.ts';

export const variableLookups: Lookups = {
  env: takingUndefined<Lookup>((terms, named, { surroundings: { env } }) =>
    terms.map((term) => {
      const name = /\S+/.exec(textOf(term, "a variable's name"))?.[0];
      if (name === undefined) throw new InputError("a variable's name must not be empty");
      const value = (Object.hasOwn(env, name) ? env[name] : undefined) ?? named.get('default') ?? '';
      return value instanceof Undefined ? new Undefined(`The environment variable '${name}' is not set.`) : value;
    }),
  ),
  vars: takingUndefined<Lookup>((terms, named, { surroundings: { variables } }) =>
    terms.map((term): Value => {
      const name = textOf(term, "a variable's name");
      const value = variables.get(name);
      if (value !== undefined) return value;
      return named.get('default') ?? new Undefined(`No variable named '${name}' was found.`);
    }),
  ),
  varnames: (terms, _named, { surroundings: { variables } }) => {
    const names = [...variables.names()];
    return terms.map(namePattern).flatMap((pattern) => names.filter((name) => pattern.search(name)));
  },
};

function namePattern(term: Value): Pattern {
  const text = textOf(term, 'Invalid setting identifier: a pattern');
  try {
    return compileRegex(text);
  } catch (error) {
    throw new InputError(`Unable to use "${text}" as a search parameter: ${messageOf(error)}`);
  }
}
