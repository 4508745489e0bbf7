import { MAX_SYNTAX_DEPTH } from '../limits.ts';
import { TemplateSyntaxError } from './error.ts';
import type { Token } from './lexer.ts';
import type { ExtensionTag, Reference } from './tree.ts';

const END: Token = { kind: 'end', text: '', offset: 0 };
const DESCRIPTIONS: Readonly<Record<string, string>> = {
  '{{': 'begin of print statement',
  '}}': 'end of print statement',
  '{%': 'begin of statement block',
  '%}': 'end of statement block',
};

/** The parser's position in the tokens, and what it has noticed on the way. */
export class Cursor {
  readonly references: Reference[] = [];
  /** Every variable name read, in order. */
  readonly names: string[] = [];
  /** Every name after a dot. */
  readonly attributes = new Set<string>();
  readonly extensionTags: ExtensionTag[] = [];
  token: Token;
  private index = 0;
  private depth = 0;

  constructor(private readonly tokens: readonly Token[]) {
    this.token = this.peek(0);
  }

  peek(ahead: number): Token {
    return this.tokens[this.index + ahead] ?? this.tokens.at(-1) ?? END;
  }

  next(): Token {
    const { token } = this;
    this.index++;
    this.token = this.peek(0);
    return token;
  }

  /** Whether a token is this word or symbol. */
  at(text: string, ahead = 0): boolean {
    const token = ahead === 0 ? this.token : this.peek(ahead);
    return token.text === text && (token.kind === 'name' || token.kind === 'symbol');
  }

  take(text: string): boolean {
    const found = this.at(text);
    if (found) this.next();
    return found;
  }

  takeOneOf<Text extends string>(texts: readonly Text[]): Text | undefined {
    const written: readonly string[] = texts;
    return written.includes(this.token.text) ? texts.find((text) => this.take(text)) : undefined;
  }

  expect(text: string): void {
    if (!this.take(text)) this.unexpected(`token '${DESCRIPTIONS[text] ?? text}'`);
  }

  name(): string {
    return this.token.kind === 'name' ? this.next().text : this.unexpected("token 'name'");
  }

  /** Items up to and including `closer`, with commas between them and perhaps one after. */
  separated<Item>(closer: string, read: () => Item): Item[] {
    const items: Item[] = [];
    while (!this.take(closer)) {
      items.push(read());
      if (!this.at(closer)) this.expect(',');
    }
    return items;
  }

  nested<Result>(read: () => Result): Result {
    if (++this.depth > MAX_SYNTAX_DEPTH) this.fail(`nested deeper than the limit of ${MAX_SYNTAX_DEPTH} levels`);
    const result = read();
    this.depth--;
    return result;
  }

  /** Marks the references from the given count onwards as conditional. */
  markConditional(count: number): void {
    for (const reference of this.references.slice(count)) reference.conditional = true;
  }

  unexpected(wanted: string): never {
    const { kind, text } = this.token;
    if (kind === 'end') this.fail(`unexpected end of template, expected ${wanted}`);
    const found = kind === 'symbol' ? (DESCRIPTIONS[text] ?? text) : kind === 'name' ? text : kind;
    return this.fail(`expected ${wanted}, got '${found}'`);
  }

  fail(message: string, offset = this.token.offset): never {
    throw new TemplateSyntaxError(message, offset);
  }
}
