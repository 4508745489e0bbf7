import { InputError } from '../../../../modules/values/errors.ts';
import { splitLines } from '../../../../modules/values/text.ts';
import { isTruthy } from '../../../../modules/values/value.ts';
import { text } from '../../methods/method.ts';
import { joinTexts } from '../../methods/string-operations.ts';
import { codePoints, integer } from '../../operators/sequence.ts';
import type { Filter } from '../../plugins.ts';
import { withSignature } from '../../signature.ts';
import { textOf } from '../arguments.ts';

interface Wrapping {
  readonly width: number;
  readonly breakLongWords: boolean;
  readonly breakOnHyphens: boolean;
}

/** Breaks lines where Python's `textwrap` does. */
export const wordwrap: Filter = withSignature(
  { width: 79, break_long_words: true, wrapstring: null, break_on_hyphens: true },
  (input, args) => {
    const width = integer(args.width);
    if (width <= 0) throw new InputError(`invalid width ${width} (must be > 0)`);
    const wrapping = {
      width,
      breakLongWords: isTruthy(args.break_long_words),
      breakOnHyphens: isTruthy(args.break_on_hyphens),
    };
    const separator = text(args.wrapstring ?? '\n');
    return joinTexts(
      splitLines(textOf(input)).map((line) => joinTexts(wrap(line, wrapping), separator)),
      separator,
    );
  },
);

function wrap(paragraph: string, { width, breakLongWords, breakOnHyphens }: Wrapping): string[] {
  const waiting = chunks(paragraph, breakOnHyphens).reverse();
  const lines: string[] = [];
  while (waiting.length > 0) {
    if (lines.length > 0 && waiting.at(-1)?.trim() === '') waiting.pop();
    const line: string[] = [];
    let room = width;
    for (let chunk = waiting.pop(); chunk !== undefined; chunk = waiting.pop()) {
      const head = [...chunk.slice(0, 2 * width + 2)];
      if (head.length > room) {
        let taken = '';
        if (head.length > width && breakLongWords) taken = longWordStart(head.slice(0, room).join(''), breakOnHyphens);
        else if (line.length === 0) taken = chunk;
        if (taken !== '') line.push(taken);
        if (taken !== chunk) waiting.push(chunk.slice(taken.length));
        break;
      }
      line.push(chunk);
      room -= codePoints(chunk).length;
    }
    if (line.at(-1)?.trim() === '') line.pop();
    if (line.length > 0) lines.push(line.join(''));
  }
  return lines;
}

function longWordStart(fitting: string, breakOnHyphens: boolean): string {
  const hyphen = breakOnHyphens ? fitting.lastIndexOf('-') : -1;
  return /[^-]/.test(fitting.slice(0, Math.max(hyphen, 0))) ? fitting.slice(0, hyphen + 1) : fitting;
}

/** Words and the spaces between them. A word may also end at a hyphen between letters, and around a dash (`--`). */
function chunks(paragraph: string, breakOnHyphens: boolean): string[] {
  const parts = paragraph.split(/([ \t]+)/).filter(Boolean);
  if (!breakOnHyphens) return parts;
  const [letter, word, before] = ['[\\p{L}_]', '[\\p{L}\\p{N}_]', '[\\p{L}\\p{N}_!"\'&.,?]'];
  const breaks = [
    `(?<=${letter}-?${letter}-)(?=${letter}-?${letter})`,
    `(?=--)(?<=${before})(?=-+${word})`,
    `(?=${word})(?<=${before}--+)`,
  ];
  const pattern = new RegExp(breaks.join('|'), 'u');
  return parts.flatMap((part) => part.split(pattern));
}
