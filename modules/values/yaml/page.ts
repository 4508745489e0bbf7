/** The text being written, and what the last thing on its current line was. */
export class Page {
  text = '';
  /** In characters, from 0. */
  column = 0;
  /** Whether the next token needs no space before it. */
  private spaced = true;
  /** Whether the line holds only indentation and the marks of block collections. */
  private bare = true;

  constructor(
    readonly step: number,
    private readonly width: number,
  ) {}

  get full(): boolean {
    return this.column > this.width;
  }

  get atLineStart(): boolean {
    return this.bare;
  }

  write(text: string): void {
    this.text += text;
    this.column += /[\ud800-\udbff]/.test(text) ? [...text].length : text.length;
    this.spaced = false;
    this.bare = false;
  }

  /** Writes after a space, unless one is there. */
  token(text: string): void {
    this.write(this.spaced ? text : ` ${text}`);
  }

  /** `[` or `{` */
  open(bracket: string): void {
    this.token(bracket);
    this.spaced = true;
  }

  /** `-`, `?` or `:`, after which a nested collection may start on the same line. */
  mark(indicator: string): void {
    const { bare } = this;
    this.token(indicator);
    this.bare = bare;
  }

  lineBreak(character = '\n'): void {
    this.text += character;
    this.column = 0;
    this.spaced = true;
    this.bare = true;
  }

  /** Moves to a column, on a new line unless this one is still bare. */
  indent(column: number): void {
    if (!this.bare || this.column > column || (this.column === column && !this.spaced)) this.lineBreak();
    this.text += ' '.repeat(column - this.column);
    this.column = column;
    this.spaced = true;
  }
}
