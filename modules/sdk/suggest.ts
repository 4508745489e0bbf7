import { distance } from 'fastest-levenshtein';

/** ` Did you mean 'NAME'?` for the closest of `known`, or nothing if none is close. */
export function didYouMean(word: string, known: Iterable<string>): string {
  let best: string | undefined;
  let least = Math.max(2, Math.floor(word.length / 3)) + 1;
  for (const candidate of known) {
    const edits = distance(word.toLowerCase(), candidate.toLowerCase());
    if (edits < least && edits < word.length) [best, least] = [candidate, edits];
  }
  return best === undefined ? '' : ` Did you mean '${best}'?`;
}
