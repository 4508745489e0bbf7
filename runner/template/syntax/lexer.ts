import { Float, narrowInt, type Value } from '../../../modules/values/value.ts';
import { TemplateSyntaxError } from './error.ts';
import { readEscapes } from './escapes.ts';
import { DEFAULT_SYNTAX, type Syntax } from './options.ts';

export interface Token {
  readonly kind: 'data' | 'name' | 'string' | 'number' | 'symbol' | 'end';
  /** Data, a name, a string's content or an operator. Delimiters are `{{`, `}}`, `{%` and `%}` in every syntax. */
  readonly text: string;
  readonly offset: number;
}

/** With `rawStrings`, a backslash in a string inside `{{ }}` is itself, as in a playbook. Lines end in `\n`. */
export function lexTemplate(text: string, start: number, syntax: Syntax, rawStrings: boolean): Token[] {
  const body = !syntax.keep_trailing_newline && text.endsWith('\n') ? text.slice(0, -1) : text;
  return new Lexer(body, start, syntax, rawStrings).template();
}

export function lexExpression(text: string): Token[] {
  return new Lexer(text, 0, DEFAULT_SYNTAX, false).expression();
}

export function numberValue(text: string): Value {
  if (/^\d{1,15}$/.test(text)) return Number(text);
  const digits = text.replaceAll('_', '');
  return /^\d+[.e]/i.test(digits) ? new Float(Number(digits)) : narrowInt(BigInt(digits));
}

const SPACE = /\s+/y;
const NAME = /[A-Za-z_\u0080-\uffff][\w\u0080-\uffff]*/y;
const NUMBER =
  /(?<!\.)\d+(?:_\d+)*(?:(?:\.\d+(?:_\d+)*)?e[+-]?\d+(?:_\d+)*|\.\d+(?:_\d+)*)|0b(?:_?[01])+|0o(?:_?[0-7])+|0x(?:_?[\da-f])+|[1-9](?:_?\d)*|0(?:_?0)*/iy;
const STRING = /'[^'\\]*(?:\\.[^'\\]*)*'|"[^"\\]*(?:\\.[^"\\]*)*"/sy;
const SYMBOL = /\/\/|\*\*|[=!<>]=|[-+/*%~[\](){}<>=.:|,;]/y;
const LINE_END = /\s*(?:\n|$)/y;
const REST_OF_LINE = /[^\n]*/y;
const CLOSERS: Readonly<Record<string, string>> = { '(': ')', '[': ']', '{': '}' };

type Patterns = Record<'opening' | 'variableEnd' | 'blockEnd' | 'commentEnd' | 'rawStart' | 'rawEnd', RegExp>;
const patternCache = new WeakMap<Syntax, Patterns>();

class Lexer {
  private readonly tokens: Token[] = [];
  private readonly patterns: Patterns;

  constructor(
    private readonly text: string,
    private offset: number,
    private readonly syntax: Syntax,
    private readonly rawStrings: boolean,
  ) {
    this.patterns = patternCache.get(syntax) ?? buildPatterns(syntax);
    patternCache.set(syntax, this.patterns);
  }

  template(): Token[] {
    const { opening, variableEnd, blockEnd, commentEnd, rawStart, rawEnd } = this.patterns;
    for (let match = this.seek(opening); match; match = this.seek(opening)) {
      const { delimiter, sign, statement } = match.groups ?? {};
      const isVariable = delimiter === this.syntax.variable_start_string;
      this.data(match, isVariable ? sign || '+' : sign);
      if (isVariable) this.tag('{{', '}}', variableEnd, match.index);
      else if (statement) this.tag('{%', '%}', LINE_END, match.index);
      else if (!delimiter) this.take(REST_OF_LINE);
      else if (delimiter === this.syntax.comment_start_string) {
        const end = this.seek(commentEnd) ?? this.fail('Missing end of comment tag', match.index);
        this.offset = end.index + end[0].length;
      } else if (this.take(rawStart) === undefined) this.tag('{%', '%}', blockEnd, match.index);
      else {
        const end = this.seek(rawEnd) ?? this.fail('Missing end of raw directive', match.index);
        this.data(end, end[1]);
      }
    }
    this.pushData(this.text.slice(this.offset));
    return this.finish();
  }

  expression(): Token[] {
    this.inside(undefined, false);
    return this.finish();
  }

  /** Takes the data before a tag, without the white space that the tag strips, and the tag's opening. */
  private data(tag: RegExpExecArray, sign: string | undefined): void {
    let data = this.text.slice(this.offset, tag.index);
    if (sign === '-') data = data.trimEnd();
    else if (sign !== '+' && this.syntax.lstrip_blocks) {
      const lineStart = data.lastIndexOf('\n') + 1;
      const startsLine = lineStart > 0 || this.offset === 0 || this.text[this.offset - 1] === '\n';
      if (startsLine && data.slice(lineStart).trim() === '') data = data.slice(0, lineStart);
    }
    this.pushData(data);
    this.offset = tag.index + tag[0].length;
  }

  private pushData(data: string): void {
    if (data !== '') this.tokens.push({ kind: 'data', text: this.withNewlines(data), offset: this.offset });
  }

  private tag(opener: string, closer: string, end: RegExp, offset: number): void {
    this.tokens.push({ kind: 'symbol', text: opener, offset });
    const closedAt = this.inside(end, this.rawStrings && opener === '{{');
    if (closedAt !== undefined) this.tokens.push({ kind: 'symbol', text: closer, offset: closedAt });
  }

  /** Takes tokens up to `end`, and gives the offset at which it was found. */
  private inside(end: RegExp | undefined, raw: boolean): number | undefined {
    const expected: string[] = [];
    for (;;) {
      const { offset } = this;
      if (end && expected.length === 0 && this.take(end) !== undefined) return offset;
      if (offset >= this.text.length) return undefined;
      if (this.take(SPACE) !== undefined) continue;
      const token = this.token(raw);
      this.tokens.push(token);
      if (token.kind !== 'symbol') continue;
      const closer = CLOSERS[token.text];
      if (closer) expected.push(closer);
      else if (')]}'.includes(token.text)) {
        const wanted = expected.pop();
        if (wanted !== token.text)
          this.fail(`unexpected '${token.text}'${wanted ? `, expected '${wanted}'` : ''}`, offset);
      }
    }
  }

  private token(raw: boolean): Token {
    const { offset } = this;
    const name = this.take(NAME);
    if (name) {
      if (/\W/.test(name) && !isIdentifier(name)) this.fail('Invalid character in identifier', offset);
      return { kind: 'name', text: name, offset };
    }
    const symbol = this.take(SYMBOL);
    if (symbol) return { kind: 'symbol', text: symbol, offset };
    const number = this.take(NUMBER);
    if (number) return { kind: 'number', text: number, offset };
    const quoted = this.take(STRING) ?? this.fail(`unexpected char ${JSON.stringify(this.text[offset])}`, offset);
    const literal = this.withNewlines(quoted.slice(1, -1));
    return { kind: 'string', text: raw ? literal : readEscapes(literal, offset), offset };
  }

  private withNewlines(text: string): string {
    return this.syntax.newline_sequence === '\n' ? text : text.replaceAll('\n', this.syntax.newline_sequence);
  }

  private seek(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.offset;
    return pattern.exec(this.text);
  }

  private take(pattern: RegExp): string | undefined {
    const start = this.offset;
    pattern.lastIndex = start;
    if (!pattern.test(this.text)) return undefined;
    this.offset = pattern.lastIndex;
    return this.text.slice(start, this.offset);
  }

  private finish(): Token[] {
    this.tokens.push({ kind: 'end', text: '', offset: this.text.length });
    return this.tokens;
  }

  private fail(message: string, offset: number): never {
    throw new TemplateSyntaxError(message, offset);
  }
}

function isIdentifier(name: string): boolean {
  return /^[\p{ID_Start}_]\p{ID_Continue}*$/u.test(name);
}

function buildPatterns(syntax: Syntax): Patterns {
  const quote = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
  const closing = (end: string): string =>
    `\\+${quote(end)}|-${quote(end)}\\s*|${quote(end)}${syntax.trim_blocks ? '\\n?' : ''}`;
  const starts = [syntax.variable_start_string, syntax.block_start_string, syntax.comment_start_string];
  const delimiters = starts.sort((a, b) => b.length - a.length).map(quote);
  const { line_statement_prefix: statement, line_comment_prefix: comment } = syntax;
  const lineStarts = [
    statement && `(?<statement>(?<![^\\n])[ \\t\\v]*${quote(statement)})`,
    comment && `(?<![^\\S\\n])[^\\S\\n]*${quote(comment)}`,
  ];
  if (comment.length > statement.length) lineStarts.reverse();
  const opening = [`(?<delimiter>${delimiters.join('|')})(?<sign>[-+]?)`, ...lineStarts].filter(Boolean);
  const [blockStart, blockEnd] = [quote(syntax.block_start_string), quote(syntax.block_end_string)];
  return {
    opening: new RegExp(opening.join('|'), 'g'),
    variableEnd: new RegExp(`-${quote(syntax.variable_end_string)}\\s*|${quote(syntax.variable_end_string)}`, 'y'),
    blockEnd: new RegExp(closing(syntax.block_end_string), 'y'),
    commentEnd: new RegExp(closing(syntax.comment_end_string), 'g'),
    rawStart: new RegExp(`\\s*raw\\s*(?:-${blockEnd}\\s*|${blockEnd})`, 'y'),
    rawEnd: new RegExp(`${blockStart}([-+]?)\\s*endraw\\s*(?:${closing(syntax.block_end_string)})`, 'g'),
  };
}
