/** How many steps of backtracking are over before anyone notices. */
const QUICK_STEPS = 5e7;
/** The longest text on which a repeat of a repeat is still quick. */
const QUICK_WHEN_EXPONENTIAL = 12;
const TOKEN =
  /\\k<|\\[pPu]\{[^}]*\}|\\.|\[(?:[^\]\\]|\\.)*\]|\((?:\?(?:[:=!]|<[=!]|<\w+>))?|(?:[*+?]|\{[\d,]+\})\??|./gs;

/** The length of text up to which a JavaScript pattern is surely quick, judged by its shape alone. */
export function quickLength(source: string): number {
  // A search tries every start, which is one more choice among the text's positions.
  let [repeats, ways] = [1, 1];
  const outer: boolean[] = [];
  let [hasChoice, afterChoice] = [false, false];
  for (const token of source.match(TOKEN) ?? []) {
    const isRepeat = /^[*+{]/.test(token);
    if (isRepeat && afterChoice) return QUICK_WHEN_EXPONENTIAL;
    const isOpenEnded = token === '\\k<' || (isRepeat && !/^\{\d+\}/.test(token));
    const isFork = token === '|' || token.startsWith('?');
    if (isOpenEnded) repeats++;
    if (isFork) ways *= 2;
    afterChoice = token === ')' && hasChoice;
    if (token.startsWith('(')) {
      outer.push(hasChoice);
      hasChoice = false;
    } else if (token === ')') hasChoice = (outer.pop() ?? false) || hasChoice;
    else hasChoice ||= isOpenEnded || isFork;
  }
  // The ways to place that many ends in a text are about length ** repeats / repeats!.
  let steps = QUICK_STEPS / ways;
  for (let factor = 2; factor <= repeats; factor++) steps *= factor;
  return ways > QUICK_STEPS || repeats > QUICK_WHEN_EXPONENTIAL ? 0 : steps ** (1 / repeats);
}
