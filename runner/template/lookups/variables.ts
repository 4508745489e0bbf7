import { InputError, messageOf } from '../../../modules/values/errors.ts';
import { compileRegex, type Pattern } from '../../../modules/values/regex/index.ts';
import { patiently } from '../../../modules/values/regex/patience.ts';
import { str } from '../../../modules/values/text.ts';
import type { Value } from '../../../modules/values/value.ts';
import { after, attempt, mapEach, type Pending } from '../evaluate/pending.ts';
import { dictFrom, textOf } from '../filters/arguments.ts';
import { flatten } from '../filters/lists.ts';
import { LOCAL_NAMES, matchHosts } from '../host-patterns.ts';
import { bare } from '../marked-text.ts';
import { iterate } from '../operators/sequence.ts';
import type { Lookup } from '../plugins.ts';
import { toUndefined, Undefined } from '../undefined.ts';
import type { Lookups } from './options.ts';

export const variableLookups: Lookups = {
  env: withDefault((terms, named, { surroundings: { env } }) =>
    terms.map((term) => {
      const name = /\S+/.exec(textOf(bare(term), "a variable's name"))?.[0];
      if (name === undefined) throw new InputError("a variable's name must not be empty");
      const value = (Object.hasOwn(env, name) ? env[name] : undefined) ?? named.get('default') ?? '';
      return value instanceof Undefined ? new Undefined(`'${name}' is not set in the environment`) : value;
    }),
  ),
  vars: withDefault((terms, named, { surroundings: { variables }, older, values }) =>
    mapEach(terms, (term): Pending<Value> => {
      const name = textOf(bare(term), "a variable's name");
      const [value, fallback] = [variables.get(name), named.get('default')];
      if (value === undefined) return fallback ?? new Undefined(`No variable named '${name}' was found.`);
      // In 2.18 the default also stands for a variable that uses an undefined one.
      if (!older || fallback === undefined) return value;
      return after(
        attempt(() => values.force(value), toUndefined),
        (whole) => (whole instanceof Undefined ? fallback : whole),
      );
    }),
  ),
  inventory_hostnames: async (terms, _named, context) => {
    const groups = dictFrom((await context.variable('groups')) ?? new Map(), 'groups must be a dict');
    const members = new Map(Array.from(groups, ([name, hosts]) => [str(name), iterate(hosts).map(str)]));
    const pattern = flatten(terms, Infinity, false).map(str).join(',');
    return patiently(context.turns, () =>
      matchHosts(pattern, members, (name) => (LOCAL_NAMES.has(name) ? [name] : [])),
    );
  },
  varnames: (terms, _named, { surroundings: { variables }, turns }) => {
    const names = [...variables.names()];
    return patiently(turns, () =>
      terms.map(namePattern).flatMap((pattern) => names.filter((name) => pattern.search(name))),
    );
  },
};

/** The option `default` is passed on as it is: undefined, or marked. */
function withDefault(lookup: Lookup): Lookup {
  return Object.assign(lookup, { takesUndefined: true, keepsMarks: true });
}

function namePattern(term: Value): Pattern {
  const text = textOf(term, 'Invalid setting identifier: a pattern');
  try {
    return compileRegex(text);
  } catch (error) {
    throw new InputError(`Unable to use "${text}" as a pattern: ${messageOf(error)}`);
  }
}
