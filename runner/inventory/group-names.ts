import type { Warn } from '../playbook/files.ts';

const INVALID = /^\p{Nd}|[^\p{L}\p{N}_]/gu;

/** What a group is called under `force_valid_group_names`: never, always, ignore or silently. */
export function groupNamer(policy: string, warn: Warn): (written: string) => string {
  const replaces = policy !== 'never' && policy !== 'ignore';
  return (written) => {
    const valid = written.replace(INVALID, '_');
    if (valid !== written && (policy === 'never' || policy === 'always'))
      warn(`Invalid characters were found in group names ${replaces ? 'and automatically' : 'but not'} replaced`);
    return replaces ? valid : written;
  };
}
