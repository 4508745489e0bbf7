import { isDeepStrictEqual } from 'node:util';
import type { Behaviour, Project } from './project.ts';

/** The bug of Ansible's, as docs/compatibility.md lists it, that accounts for a difference. */
export function knownBug({ files }: Project, theirs: Behaviour, ours: Behaviour): string | undefined {
  if (theirs.exit === 250 && JSON.stringify(files).includes('"end_role"')) return 'end_role crashes it';
  const endsHosts = /"end_(play|batch)"/.test(JSON.stringify(files));
  if (endsHosts && theirs.exit === 0 && isDeepStrictEqual({ ...theirs, exit: 2 }, ours))
    return 'end_play hides a failed host from the exit code';
  return undefined;
}
