import { keyIn } from '../../../modules/values/equality.ts';
import { type Dict, Float, isDict, MAX_NESTING, Tuple, tuple, type Value } from '../../../modules/values/value.ts';
import { negate } from '../operators/arithmetic.ts';
import { TemplateSyntaxError } from '../syntax/error.ts';
import { readEscapes } from '../syntax/escapes.ts';
import { numberValue } from '../syntax/lexer.ts';

export const PYTHON_WORDS: ReadonlyMap<string, Value> = new Map(
  Object.entries({ True: true, False: false, None: null }),
);
export const JSON_WORDS_TOO = new Map([...PYTHON_WORDS, ...Object.entries({ true: true, false: false, null: null })]);

const SPACE = /(?:[ \t\r\n\f]+|#.*|\\\n)*/y;
const WORD = /set\(\)|\.\.\.|[A-Za-z_]\w*/y;
const QUOTE = /([uUrRbB]?)("""|'''|"|')/y;
const FLOAT = /(?:\d(?:_?\d)*\.(?:\d(?:_?\d)*)?|\.\d(?:_?\d)*)(?:e[-+]?\d+)?|\d(?:_?\d)*e[-+]?\d+/iy;
const INTEGER = /0x(?:_?[\da-f])+|0o(?:_?[0-7])+|0b(?:_?[01])+|[1-9](?:_?\d)*|0+/iy;

/** Python's `ast.literal_eval`: the value that a text spells, or nothing if it is no literal. A set gives a list. */
export function readLiteral(text: string, words: ReadonlyMap<string, Value>): Value | undefined {
  if (/^[ \t]/.test(text)) return undefined;
  try {
    return new Reader(text, words).whole();
  } catch (error) {
    if (error instanceof TemplateSyntaxError) return undefined;
    throw error;
  }
}

class Reader {
  private offset = 0;

  constructor(
    private readonly text: string,
    private readonly words: ReadonlyMap<string, Value>,
  ) {}

  whole(): Value {
    return this.grouped('', 0);
  }

  private value(depth: number): Value {
    if (depth > MAX_NESTING) this.fail();
    if (this.take('[')) return this.items(']', () => this.value(depth + 1));
    if (this.take('(')) return this.take(')') ? tuple([]) : this.grouped(')', depth + 1);
    if (this.take('{')) return this.dictOrSet(depth + 1);
    if (this.take('-')) return negate(this.number() ?? this.fail());
    if (this.take('+')) return this.number() ?? this.fail();
    const value = this.strings() ?? this.number() ?? this.words.get(this.match(WORD)?.[0] ?? '');
    return value === undefined ? this.fail() : value;
  }

  /** One value, or the tuple that commas make of several. */
  private grouped(closer: string, depth: number): Value {
    const first = this.value(depth);
    if (this.take(closer)) return first;
    return this.take(',') ? tuple([first, ...this.items(closer, () => this.value(depth))]) : this.fail();
  }

  private dictOrSet(depth: number): Value {
    const dict: Dict = new Map();
    const pairs = this.items('}', () => {
      const key = this.value(depth);
      if (isDict(key) || (Array.isArray(key) && !(key instanceof Tuple))) this.fail();
      const isPair = this.take(':');
      dict.set(keyIn(dict, key), isPair ? this.value(depth) : null);
      return isPair;
    });
    return !pairs.includes(false) ? dict : pairs.includes(true) ? this.fail() : [...dict.keys()];
  }

  private items<Item>(closer: string, read: () => Item): Item[] {
    const items: Item[] = [];
    while (!this.take(closer)) {
      items.push(read());
      if (!this.take(',')) return this.take(closer) ? items : this.fail();
    }
    return items;
  }

  private number(): Value | undefined {
    const float = this.match(FLOAT)?.[0];
    if (float) return new Float(Number(float.replaceAll('_', '')));
    const digits = this.match(INTEGER)?.[0];
    return digits === undefined ? undefined : numberValue(digits);
  }

  /** Strings side by side are one. */
  private strings(): string | undefined {
    let joined: string | undefined;
    for (let opening = this.match(QUOTE); opening; opening = this.match(QUOTE)) {
      const [, prefix = '', quote = ''] = opening;
      const { text, offset: start } = this;
      while (!text.startsWith(quote, this.offset)) {
        const character = text[this.offset];
        if (character === undefined || (character === '\n' && quote.length === 1)) this.fail();
        this.offset += character === '\\' ? 2 : 1;
      }
      const inside = text.slice(start, this.offset);
      joined = (joined ?? '') + (/r/i.test(prefix) ? inside : readEscapes(inside, start));
      this.offset += quote.length;
    }
    return joined;
  }

  /** An empty symbol stands for the end of the text. */
  private take(symbol: string): boolean {
    this.skipSpace();
    const found = this.text.charAt(this.offset) === symbol;
    if (found) this.offset += symbol.length;
    return found;
  }

  private match(pattern: RegExp): RegExpExecArray | null {
    this.skipSpace();
    pattern.lastIndex = this.offset;
    const found = pattern.exec(this.text);
    if (found) this.offset = pattern.lastIndex;
    return found;
  }

  private skipSpace(): void {
    SPACE.lastIndex = this.offset;
    SPACE.test(this.text);
    this.offset = SPACE.lastIndex;
  }

  private fail(): never {
    throw new TemplateSyntaxError('no literal', this.offset);
  }
}
