import { InputError } from './errors.ts';

const PART = /([ \t\r\n]+)|([^ \t\r\n'"\\]+)|'([^']*)'|"([^"\\]*(?:\\[\s\S][^"\\]*)*)"|\\([\s\S])/y;

/** Python's `shlex.split`: words, with quotes and backslashes resolved and nothing expanded. */
export function splitShell(text: string): string[] {
  const words: string[] = [];
  let word: string | undefined;
  for (let position = 0; position < text.length; position = PART.lastIndex) {
    PART.lastIndex = position;
    const part = PART.exec(text);
    if (!part) throw new InputError(text[position] === '\\' ? 'No escaped character' : 'No closing quotation');
    const [, space, bare, single, double, escaped] = part;
    if (space === undefined) word = (word ?? '') + (bare ?? single ?? escaped ?? double?.replace(/\\(["\\])/g, '$1'));
    else if (word !== undefined) {
      words.push(word);
      word = undefined;
    }
  }
  return word === undefined ? words : [...words, word];
}

/** Python's `shlex.quote`: text that a POSIX shell reads as one word. */
export function quoteShell(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'"'"'`)}'`;
}

/** Python's `shlex.join`. */
export function joinShell(words: readonly string[]): string {
  return words.map(quoteShell).join(' ');
}
