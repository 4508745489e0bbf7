import { readdirSync } from 'node:fs';
import { compileRegex, escapeRegex } from '../../values/regex/index.ts';
import { canAccess, under } from './status.ts';

/** Python's `fnmatch`: `*`, `?`, `[abc]` and `[!abc]`, in which `*` also matches slashes and leading dots. */
export function matchesGlob(name: string, glob: string): boolean {
  const pieces = [''];
  for (const [part, negated, members] of glob.matchAll(/\[(!?)(\][^\]]*|[^\]]+)\]|\*+|./gsu)) {
    const set = members && `[${negated ? '^' : ''}${members.replace(/[\\^]/g, '\\$&')}]`;
    pieces.push(part.startsWith('*') ? '' : pieces.pop() + (set ?? (part === '?' ? '.' : escapeRegex(part))));
  }
  // The first place for a piece between two stars is as good as any, so no glob backtracks for long.
  const pattern = pieces.reduce(
    (start, piece, index) => start + (index === pieces.length - 1 ? `.*${piece}` : `(?>.*?${piece})`),
  );
  return compileRegex(pattern, { dotAll: true }).fullmatch(name) !== undefined;
}

/** Python's `glob.glob`, giving absolute paths. */
export function expandGlob(glob: string, cwd: string): string[] {
  let paths = [glob.startsWith('/') ? '/' : cwd];
  for (const step of glob.split('/').filter(Boolean)) {
    paths = paths.flatMap((folder) =>
      (/[*?[]/.test(step) ? namesLike(step, folder) : [step]).map((name) => under(folder, name)),
    );
  }
  return paths.filter((path) => canAccess(glob.endsWith('/') ? `${path}/` : path));
}

function namesLike(glob: string, folder: string): string[] {
  try {
    return readdirSync(folder).filter(
      (name) => (glob.startsWith('.') || !name.startsWith('.')) && matchesGlob(name, glob),
    );
  } catch {
    return [];
  }
}
