import { InputError } from '../errors.ts';

/** Python's `re.error`, or a pattern that JavaScript's engine cannot express. */
export class RegexError extends InputError {}

/** For what JavaScript's engine throws when a pattern is too large for it, or needs too deep a stack. */
export function tooHard(error: unknown): RegexError {
  return new RegexError(`playshift cannot run this pattern: ${String(error).split(': ').at(-1)}`);
}

/** Reads a pattern or a replacement from left to right. */
export class Scanner {
  position = 0;

  constructor(readonly text: string) {}

  get done(): boolean {
    return this.position >= this.text.length;
  }

  /** The next character, or `''` at the end. */
  next(): string {
    const code = this.text.codePointAt(this.position);
    const character = code === undefined ? '' : String.fromCodePoint(code);
    this.position += character.length;
    return character;
  }

  accept(expected: string): boolean {
    const found = this.text.startsWith(expected, this.position);
    if (found) this.position += expected.length;
    return found;
  }

  /** Consumes what a sticky expression matches here. */
  take(sticky: RegExp): RegExpExecArray | null {
    sticky.lastIndex = this.position;
    const found = sticky.exec(this.text);
    if (found) this.position = sticky.lastIndex;
    return found;
  }

  /** Consumes a group's name and the character that ends it. */
  nameUntil(terminator: string): string {
    const end = this.text.indexOf(terminator, this.position);
    if (end === this.position || this.done) this.fail('missing group name');
    if (end < 0) this.fail(`missing ${terminator}, unterminated name`);
    const name = this.text.slice(this.position, end);
    this.position = end + 1;
    return name;
  }

  fail(problem: string, position = this.position): never {
    throw new RegexError(`${problem} at position ${position}`);
  }
}
