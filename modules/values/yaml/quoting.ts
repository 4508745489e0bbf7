import type { Page } from './page.ts';

/** Plain, quoted, literal or folded. */
export type ScalarStyle = '' | "'" | '"' | '|' | '>';

export interface ScalarSetting {
  readonly inFlow: boolean;
  /** A key on the line of its value, which cannot be folded. */
  readonly inKey: boolean;
  readonly allowUnicode: boolean;
  /** The column at which later lines start. */
  readonly margin: number;
}

export const LINE_BREAK = /[\n\r\x85\u2028\u2029]/;

const UNPRINTABLE = /[^\n -~\xa0-\ud7ff\ue000-\ufefe\uff00-\ufffd]/;
const NOT_ASCII = /[^\n -~]/;
const NEVER_PLAIN = /^(?:---|\.\.\.|[ #,[\]{}&*!|>'"%@`]|[-?](?: |$))|:(?: |$)| #| $/;

/** The wanted style, or the next one that can hold the text. */
export function chooseStyle(text: string, wanted: ScalarStyle, setting: ScalarSetting): ScalarStyle {
  const { inFlow, inKey, allowUnicode } = setting;
  const multiline = LINE_BREAK.test(text);
  if ((allowUnicode ? UNPRINTABLE : NOT_ASCII).test(text) || (multiline && inKey)) return '"';
  if (wanted === '"' || / [\n\u2028\u2029]/.test(text)) return '"';
  if (wanted === '|' || wanted === '>') return inFlow || inKey || text === '' || text.endsWith(' ') ? '"' : wanted;
  if (/[\n\u2028\u2029] /.test(text)) return '"';
  return wanted === "'" || multiline || NEVER_PLAIN.test(text) || (inFlow && /[,?[\]{}:]/.test(text)) ? "'" : '';
}

export function writeScalar(page: Page, text: string, style: ScalarStyle, setting: ScalarSetting): void {
  if (style === '|' || style === '>') {
    writeBlock(page, text, style, setting.margin);
    return;
  }
  page.token(style);
  if (style === '"') writeEscaped(page, text, setting);
  else writeWords(page, style ? text.replaceAll("'", "''") : text, setting);
  page.write(style);
}

/** Whether a block scalar must keep its final line breaks with `+`. */
export function keepsBreaks(text: string): boolean {
  return /(?:^|[\n\u2028\u2029])[\n\u2028\u2029]$/.test(text);
}

/** Runs of spaces, runs of line breaks, and the words between them. */
function pieces(text: string): string[] {
  return text.match(/ +|[\n\u2028\u2029]+|[^ \n\u2028\u2029]+/g) ?? [];
}

function writeWords(page: Page, text: string, { inKey, margin }: ScalarSetting): void {
  pieces(text).forEach((piece, index, all) => {
    if (LINE_BREAK.test(piece)) {
      for (const character of piece.startsWith('\n') ? `\n${piece}` : piece) page.lineBreak(character);
      page.indent(margin);
    } else if (piece === ' ' && page.full && !inKey && index > 0 && index < all.length - 1) page.indent(margin);
    else page.write(piece);
  });
}

function writeEscaped(page: Page, text: string, { inKey, margin, allowUnicode }: ScalarSetting): void {
  const special = allowUnicode ? /["\\\u2028\u2029]|[^ -~\xa0-\ud7ff\ue000-\ufefe\uff00-\ufffd]/gu : /["\\]|[^ -~]/gu;
  (text.replace(special, escapeCharacter).match(/ +|[^ ]+/g) ?? []).forEach((piece, index, all) => {
    if (piece.startsWith(' ') && page.full && !inKey && index > 0 && (piece !== ' ' || index < all.length - 1)) {
      page.indent(margin);
      if (piece !== ' ') page.write(`\\${piece.slice(1)}`);
    } else page.write(piece);
  });
}

const ESCAPED = '\0\x07\b\t\n\v\f\r\x1b"\\\x85\xa0\u2028\u2029';
const ESCAPE_LETTERS = '0abtnvfre"\\N_LP';

function escapeCharacter(character: string): string {
  const letter = ESCAPE_LETTERS[ESCAPED.indexOf(character)];
  if (letter) return `\\${letter}`;
  const hex = (character.codePointAt(0) ?? 0).toString(16).toUpperCase();
  if (hex.length <= 2) return `\\x${hex.padStart(2, '0')}`;
  return hex.length <= 4 ? `\\u${hex.padStart(4, '0')}` : `\\U${hex.padStart(8, '0')}`;
}

function writeBlock(page: Page, text: string, style: '|' | '>', margin: number): void {
  const depth = /^[ \n\u2028\u2029]/.test(text) ? page.step : '';
  const chomping = LINE_BREAK.test(text.slice(-1)) ? (keepsBreaks(text) ? '+' : '') : '-';
  page.token(`${style}${depth}${chomping}`);
  page.lineBreak();
  let indented = true;
  pieces(text).forEach((piece, index, all) => {
    if (LINE_BREAK.test(piece)) {
      const joined = style === '>' && !indented && piece.startsWith('\n') && /^[^ ]/.test(all[index + 1] ?? '');
      for (const character of joined ? `\n${piece}` : piece) page.lineBreak(character);
      return;
    }
    const first = page.column === 0;
    if (first) {
      page.indent(margin);
      indented = piece.startsWith(' ');
    }
    const foldable = style === '>' && piece.startsWith(' ') && !(first && piece === ' ');
    page.write(foldable ? piece.slice(1) : piece);
    if (foldable && page.full) page.indent(margin);
    else if (foldable) page.write(' ');
  });
}
