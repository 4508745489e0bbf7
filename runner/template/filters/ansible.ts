import { versionSort } from '../tests/versions.ts';
import { type Filters, inCollection } from './arguments.ts';
import { comment } from './comment.ts';
import { dictFilters } from './dicts.ts';
import { encodingFilters } from './encodings.ts';
import { formatFilters } from './formats.ts';
import { listFilters } from './lists.ts';
import { logicFilters } from './logic.ts';
import { combine, listsMergeBy } from './merge.ts';
import { pathFilters } from './paths.ts';
import { patternFilters } from './patterns.ts';
import { randomFilters } from './random.ts';
import { setFilters } from './sets.ts';
import { urlFilters } from './urls.ts';

export const filters: Filters = {
  ...dictFilters,
  ...encodingFilters,
  ...formatFilters,
  ...listFilters,
  ...logicFilters,
  ...pathFilters,
  ...patternFilters,
  ...randomFilters,
  ...setFilters,
  ...urlFilters,
  combine,
  comment,
  ...inCollection('community.general', { lists_mergeby: listsMergeBy, version_sort: versionSort }),
};
