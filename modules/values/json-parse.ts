import { InputError } from './errors.ts';
import { type Json, toJson } from './json.ts';
import type { Source } from './place.ts';
import { type Dict, Float, MAX_NESTING, narrowInt, type Value } from './value.ts';

/** Python's `json.loads`: key order, `1.0` and integers of any size survive, which `JSON.parse` loses. */
export function parseValue(text: string, name = 'JSON'): Value {
  const reader = new Reader({ name, text });
  const value = reader.value(0);
  if (reader.peek() !== undefined) reader.fail('the end of the text');
  return value;
}

/** Parses to plain data, at native speed unless the text has a long integer or a key made of digits. */
export function parseJson(text: string): Json {
  return /"\d+"\s*:|(?:^|[:,[])\s*-?\d{16}/.test(text) ? toJson(parseValue(text)) : JSON.parse(text);
}

const SPACE = /[ \t\n\r]*/y;
const NUMBER = /-?(?:0|[1-9]\d*)(\.\d+)?([eE][+-]?\d+)?/y;
const WORDS: readonly (readonly [string, Value])[] = [
  ['null', null],
  ['true', true],
  ['false', false],
  ['NaN', new Float(Number.NaN)],
  ['Infinity', new Float(Infinity)],
  ['-Infinity', new Float(-Infinity)],
];

class Reader {
  private offset = 0;

  constructor(private readonly source: Source) {}

  value(depth: number): Value {
    if (depth > MAX_NESTING) this.fail(`at most ${MAX_NESTING} levels of nesting`);
    if (this.peek() === '"') return this.string();
    if (this.take('[')) {
      const list: Value[] = [];
      this.items(']', () => list.push(this.value(depth + 1)));
      return list;
    }
    if (!this.take('{')) return this.literal();
    const dict: Dict = new Map();
    this.items('}', () => {
      const key = this.peek() === '"' ? this.string() : this.fail('a key in double quotes');
      if (!this.take(':')) this.fail("':'");
      dict.set(key, this.value(depth + 1));
    });
    return dict;
  }

  peek(): string | undefined {
    SPACE.lastIndex = this.offset;
    SPACE.test(this.source.text);
    this.offset = SPACE.lastIndex;
    return this.source.text[this.offset];
  }

  fail(expected: string): never {
    throw new InputError(`invalid JSON: expected ${expected}`, { source: this.source, offset: this.offset });
  }

  private take(character: string): boolean {
    const found = this.peek() === character;
    if (found) this.offset++;
    return found;
  }

  private items(closer: string, readItem: () => void): void {
    if (this.take(closer)) return;
    do readItem();
    while (this.take(','));
    if (!this.take(closer)) this.fail(`',' or '${closer}'`);
  }

  private string(): string {
    const { text } = this.source;
    let end = this.offset + 1;
    while (end < text.length && text[end] !== '"') end += text[end] === '\\' ? 2 : 1;
    try {
      const value: string = JSON.parse(text.slice(this.offset, end + 1));
      this.offset = end + 1;
      return value;
    } catch {
      return this.fail('a closed string with valid escapes and no control characters');
    }
  }

  private literal(): Value {
    NUMBER.lastIndex = this.offset;
    const number = NUMBER.exec(this.source.text);
    if (number) {
      this.offset = NUMBER.lastIndex;
      return number[1] || number[2] ? new Float(Number(number[0])) : narrowInt(BigInt(number[0]));
    }
    const [word, value] =
      WORDS.find(([word]) => this.source.text.startsWith(word, this.offset)) ?? this.fail('a value');
    this.offset += word.length;
    return value;
  }
}
