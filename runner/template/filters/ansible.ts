import { filesLike } from '../lookups/files.ts';
import { split } from '../methods/string-operations.ts';
import { integer } from '../operators/sequence.ts';
import { withSignature } from '../signature.ts';
import { versionSort } from '../tests/versions.ts';
import { type Filters, inCollection, matching, onDemand, passingInput, passingUndefined, textOf } from './arguments.ts';
import { comment } from './comment.ts';
import { dictFilters } from './dicts.ts';
import { encodingFilters } from './encodings.ts';
import { formatFilters } from './formats.ts';
import { listFilters } from './lists.ts';
import { logicFilters } from './logic.ts';
import { combine, listsMergeBy } from './merge.ts';
import { numberFilters } from './numbers.ts';
import { pathFilters } from './paths.ts';
import { patternFilters } from './patterns.ts';
import { randomFilters } from './random.ts';
import { setFilters } from './sets.ts';
import { timeFilters } from './time.ts';
import { urlFilters } from './urls.ts';
import { vaultFilters } from './vault.ts';

const queryFilters = passingUndefined({
  json_query: onDemand(async () => (await import('./query/search.ts')).jsonQuery),
});
Object.values(queryFilters).forEach(passingInput);
const addressFilters = Object.fromEntries(
  (['ipaddr', 'ipmath', 'ipsubnet', 'ipv4', 'ipv6', 'ipwrap', 'nthhost'] as const).map((name) => [
    name,
    onDemand(async () => (await import('./network/filters.ts')).networkFilters[name]),
  ]),
);

export const filters: Filters = {
  ...passingUndefined({ ...dictFilters, ...listFilters, ...randomFilters, ...setFilters, combine }),
  ...encodingFilters,
  ...formatFilters,
  ...logicFilters,
  ...pathFilters,
  ...matching(patternFilters),
  ...urlFilters,
  ...numberFilters,
  ...timeFilters,
  ...vaultFilters,
  fileglob: withSignature({}, (input, _none, { surroundings: { cwd } }) => {
    const glob = textOf(input, 'the pattern');
    return filesLike(glob, cwd).map((path) =>
      glob.startsWith('/') ? path : path.slice(cwd.replace(/\/?$/, '/').length),
    );
  }),
  ...queryFilters,
  password_hash: onDemand(async () => (await import('./passwords/schemes.ts')).passwordHash),
  split: withSignature({ sep: null, maxsplit: -1 }, (input, { sep, maxsplit }) =>
    split(textOf(input), sep, integer(maxsplit)),
  ),
  ...addressFilters,
  ...inCollection('ansible.utils', addressFilters),
  ...inCollection('ansible.netcommon', addressFilters),
  comment,
  ...inCollection('community.general', {
    ...queryFilters,
    lists_mergeby: listsMergeBy,
    version_sort: versionSort,
  }),
};
