export interface Span {
  readonly start: number;
  readonly end: number;
}

export interface Splice extends Span {
  readonly text: string;
}

/** The end of what a sticky pattern matches at an offset, or that offset. */
export function skip(text: string, offset: number, pattern: RegExp): number {
  pattern.lastIndex = offset;
  return pattern.test(text) ? pattern.lastIndex : offset;
}

/** The offset before the line's break. */
export function lineEnd(text: string, offset: number): number {
  return skip(text, offset, /[^\r\n]*/y);
}

export function lineStart(text: string, offset: number): number {
  let start = offset;
  while (start > 0 && text[start - 1] !== '\n' && text[start - 1] !== '\r') start--;
  return start;
}

export function nextLineStart(text: string, offset: number): number {
  return skip(text, offset, /[^\r\n]*(?:\r\n?|\n)?/y);
}

/** The offset before the break that ends the line above. */
export function previousLineEnd(text: string, offset: number): number {
  const start = lineStart(text, offset);
  return start - (text.endsWith('\r\n', start) ? 2 : 1);
}

/** Where the spaces and tabs before an offset start. */
export function beforeBlanks(text: string, offset: number): number {
  let start = offset;
  while (text[start - 1] === ' ' || text[start - 1] === '\t') start--;
  return start;
}

export function startsLine(text: string, offset: number): boolean {
  return /^[\r\n]?$/.test(text.charAt(beforeBlanks(text, offset) - 1));
}

export function columnOf(text: string, offset: number): number {
  return offset - lineStart(text, offset);
}

/** The blanks that start the line. */
export function marginOf(text: string, offset: number): string {
  const start = lineStart(text, offset);
  return text.slice(start, skip(text, start, /[ \t]*/y));
}

/** Splices at one offset apply in the order given. New lines end as the text's first line does. */
export function applySplices(text: string, splices: readonly Splice[]): string {
  const lineBreak = /\r\n?|\n/.exec(text)?.[0] ?? '\n';
  let [result, done] = ['', 0];
  for (const splice of splices.toSorted((a, b) => a.start - b.start)) {
    result += text.slice(done, splice.start) + splice.text.replaceAll('\n', lineBreak);
    done = Math.max(done, splice.end);
  }
  return result + text.slice(done);
}
