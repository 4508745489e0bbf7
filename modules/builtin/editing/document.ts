/** Puts `text` in place of the characters from `start` up to `end`. */
export interface Edit {
  readonly start: number;
  readonly end: number;
  readonly text: string;
}

export interface Line {
  readonly start: number;
  readonly end: number;
  /** With its newline, if it has one. */
  readonly text: string;
}

/**
 * A file's text as the editing modules see it: without a byte-order mark, and with `\n` for every `\r\n`.
 * Edits are made to the text as it was saved, so all that is outside them stays as it is.
 */
export class TextDocument {
  readonly text: string;
  private readonly mark: string;
  private readonly body: string;
  /** The end of the first line, which new lines also get. */
  private readonly newline: string;

  constructor(saved: string) {
    this.mark = saved.startsWith('\ufeff') ? '\ufeff' : '';
    this.body = saved.slice(this.mark.length);
    this.text = this.body.replaceAll('\r\n', '\n');
    this.newline = this.body[this.body.indexOf('\n') - 1] === '\r' ? '\r\n' : '\n';
  }

  lines(): Line[] {
    return Array.from(this.text.matchAll(/[^\n]*\n|[^\n]+/g), ({ 0: text, index }) => ({
      start: index,
      end: index + text.length,
      text,
    }));
  }

  /** An edit that adds whole lines at an offset, first ending a last line that has no newline. */
  insertion(offset: number, lines: string): Edit {
    return { start: offset, end: offset, text: offset > 0 && this.text[offset - 1] !== '\n' ? `\n${lines}` : lines };
  }

  /** The text to save after some edits, which are in order and do not overlap. */
  apply(edits: readonly Edit[]): string {
    const { body } = this;
    let [seen, position] = [0, 0];
    const advance = (offset: number): string => {
      const from = position;
      for (; seen < offset; seen++) position += body.startsWith('\r\n', position) ? 2 : 1;
      return body.slice(from, position);
    };
    let saved = this.mark;
    for (const { start, end, text } of edits) {
      if (text === this.text.slice(start, end)) continue;
      saved += advance(start);
      const newline = /\r?\n/.exec(advance(end))?.[0] ?? this.newline;
      saved += text.replace(/(?<!\r)\n/g, newline);
    }
    return saved + body.slice(position);
  }
}

export function withoutNewline(line: string): string {
  return line.endsWith('\n') ? line.slice(0, -1) : line;
}
