import { repeatFilter, resolveFilter, strReplaceFilter } from '../../../modules/heat/filters.ts';
import { matching } from '../filters/arguments.ts';
import type { Filter, Lookup } from '../plugins.ts';
import { REQUIRED, withSignature } from '../signature.ts';

const strReplace = withSignature({ params: REQUIRED }, (template, { params }) => strReplaceFilter(template, params));

const repeat = withSignature({ for_each: REQUIRED, permutations: true }, (template, args) =>
  repeatFilter(template, args.for_each, args.permutations),
);

const resolve = withSignature(
  { parameters: null, environment: null, files: null, attributes: null, resource_ids: null, facade: null },
  (template, inputs, { surroundings }) => resolveFilter(template, inputs, (message) => surroundings.warn(message)),
);

const BY_SHORT_NAME: Readonly<Record<string, Filter>> = {
  heat_str_replace: strReplace,
  str_replace: strReplace,
  heat_repeat: repeat,
  repeat,
  ...matching({ heat_resolve: resolve }),
};

export const filters: Readonly<Record<string, Filter>> = Object.fromEntries(
  Object.entries(BY_SHORT_NAME).flatMap(([name, filter]) => [
    [name, filter],
    [`playshift.core.${name}`, filter],
  ]),
);

export const lookups: Readonly<Record<string, Lookup>> = {};
