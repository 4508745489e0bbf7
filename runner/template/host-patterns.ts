import { matchesGlob } from '../../modules/sdk/files/glob.ts';
import { compileRegex } from '../../modules/values/regex/index.ts';

/** The names of this machine, which is a host even where no inventory lists it. */
export const LOCAL_NAMES: ReadonlySet<string> = new Set(['localhost', '127.0.0.1', '::1']);

type Groups = ReadonlyMap<string, readonly string[]>;

/** The hosts that a pattern such as `web:db:&live:!n0*` selects. `otherwise` answers a term that matches nothing. */
export function matchHosts(pattern: string, groups: Groups, otherwise?: (term: string) => string[]): string[] {
  const terms = splitPattern(pattern);
  const match = (term: string): readonly string[] => {
    const [, name = term, first, range, last] = /^([^~].*)\[(-?\d+)(?:([:-])(\d*))?\]$/.exec(term) ?? [];
    const hosts = matchName(name, groups) ?? otherwise?.(name) ?? [];
    if (first === undefined) return hosts;
    return range
      ? hosts.slice(Number(first), last ? Number(last) + 1 : undefined)
      : hosts.slice(Number(first)).slice(0, 1);
  };
  const added = terms.filter((term) => !/^[&!]/.test(term));
  let hosts = [...new Set((added.length > 0 || terms.length === 0 ? added : ['all']).flatMap(match))];
  for (const term of terms.filter((other) => /^[&!]/.test(other))) {
    const named = new Set(match(term.slice(1)));
    hosts = hosts.filter((host) => named.has(host) === term.startsWith('&'));
  }
  return hosts;
}

function splitPattern(pattern: string): string[] {
  const isAddress = /^[\da-f:]*::[\da-f:]*$/i.test(pattern);
  const terms = pattern.includes(',') || isAddress ? pattern.split(',') : pattern.match(/(?:\[[^\]]*\]|[^\s:[\]])+/g);
  return (terms ?? []).flatMap((term) => term.trim() || []);
}

function matchName(name: string, groups: Groups): readonly string[] | undefined {
  const isPattern = /^~|[*?[]/.test(name);
  const group = groups.get(name);
  if (group && !isPattern) return group;
  const matches = name.startsWith('~')
    ? startsWithRegex(name.slice(1))
    : (text: string): boolean => (isPattern ? matchesGlob(text, name) : text === name);
  const inGroups = [...groups].filter(([other]) => matches(other));
  const hosts = [...inGroups.flatMap(([, members]) => members), ...(groups.get('all') ?? []).filter(matches)];
  return hosts.length > 0 || inGroups.length > 0 ? [...new Set(hosts)] : undefined;
}

function startsWithRegex(pattern: string): (text: string) => boolean {
  const expression = compileRegex(pattern);
  return (text) => expression.match(text) !== undefined;
}
