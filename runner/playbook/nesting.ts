import type { Place } from '../../modules/values/place.ts';
import { PlaybookError } from './errors.ts';
import type { Scope } from './model.ts';

/** How deep includes, imports and roles may nest. A retry loop made of includes uses one level a try. */
const MAX_INCLUDE_DEPTH = 500;

export function enterFile(scope: Scope, path: string, place: Place | undefined): Scope {
  if (scope.files.length >= MAX_INCLUDE_DEPTH) {
    const cause = scope.files.includes(path) ? `: ${path} includes itself` : '';
    throw new PlaybookError(
      `A recursion loop was detected: includes nest deeper than ${MAX_INCLUDE_DEPTH} levels${cause}`,
      place,
    );
  }
  return { ...scope, files: [...scope.files, path] };
}
