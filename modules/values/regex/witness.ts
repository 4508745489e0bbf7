// To JavaScript a group that took no part is like one that matched nothing: a reference to either matches anywhere.

/** Stands at the end of a group, and captures the character after or before it, so that it is never empty. */
export function witness(group: number): string {
  return `(?=(?<after${group}>[^])|(?<=(?<before${group}>[^]))|)`;
}

/** What a lookahead finds if the group has no witness: only then do references match at the end of the text. */
export function tookNoPart(group: number): string {
  return `[^]*$\\k<after${group}>\\k<before${group}>`;
}
