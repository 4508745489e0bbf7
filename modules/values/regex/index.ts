import { TextCache } from '../cache.ts';
import { parseReplacement } from './replacement.ts';
import { RegexError } from './scanner.ts';
import { type Translation, translate } from './translate.ts';

export { RegexError };

export interface RegexFlags {
  readonly ignoreCase?: boolean | undefined;
  readonly multiline?: boolean | undefined;
  readonly dotAll?: boolean | undefined;
  readonly verbose?: boolean | undefined;
  /** `\w`, `\d`, `\s` and case are ASCII's, as in a pattern of bytes. */
  readonly ascii?: boolean | undefined;
}

const LETTERS = [
  ['ascii', 'a'],
  ['ignoreCase', 'i'],
  ['multiline', 'm'],
  ['dotAll', 's'],
  ['verbose', 'x'],
] as const;
const cache = new TextCache<Pattern>(64_000);

/** Python's `re.compile`. Throws a `RegexError` that is worded as Python's. */
export function compileRegex(pattern: string, flags: RegexFlags = {}): Pattern {
  const letters = LETTERS.map(([name, letter]) => (flags[name] ? letter : '')).join('');
  const key = `${letters}/${pattern}`;
  return cache.get(key) ?? cache.set(key, new Pattern(translate(pattern, letters)));
}

/** Python's `re.escape`. */
export function escapeRegex(text: string): string {
  return text.replace(/[()[\]{}?*+\-|^$\\.&~# \t-\r]/g, '\\$&');
}

/** Python's `re.Pattern`. Offsets count UTF-16 units, as JavaScript's strings do. */
export class Pattern {
  private readonly anywhere: RegExp;
  private atStart: RegExp | undefined;
  private whole: RegExp | undefined;
  private advancing: RegExp | undefined;

  constructor(readonly translation: Translation) {
    this.anywhere = this.build(translation.source, 'g');
  }

  get groupCount(): number {
    return this.translation.groupCount;
  }

  search(text: string, from = 0): Match | undefined {
    return this.run(this.anywhere, text, from);
  }

  match(text: string): Match | undefined {
    this.atStart ??= this.build(this.translation.source, 'y');
    return this.run(this.atStart, text, 0);
  }

  fullmatch(text: string): Match | undefined {
    this.whole ??= this.build(`(?:${this.translation.source})$`, 'y');
    return this.run(this.whole, text, 0);
  }

  *finditer(text: string): Generator<Match> {
    let found = this.search(text);
    while (found) {
      yield found;
      found = found.end > found.start ? this.search(text, found.end) : this.afterEmpty(text, found.end);
    }
  }

  /** Each match's text; with one group, that group's; with several, a list of them (Python's tuple). */
  findall(text: string): (string | string[])[] {
    return Array.from(this.finditer(text), (found) => {
      if (this.groupCount > 1) return found.groups().map((group) => group ?? '');
      return found.group(this.groupCount) ?? '';
    });
  }

  /** A `count` of 0 replaces every match. */
  sub(replacement: string | ((found: Match) => string), text: string, count = 0): string {
    return this.subn(replacement, text, count)[0];
  }

  subn(replacement: string | ((found: Match) => string), text: string, count = 0): [text: string, made: number] {
    const replace = typeof replacement === 'string' ? this.expander(replacement) : replacement;
    let [result, position, made] = ['', 0, 0];
    for (const found of count < 0 ? [] : this.finditer(text)) {
      result += text.slice(position, found.start) + replace(found);
      position = found.end;
      if (++made === count) break;
    }
    return [result + text.slice(position), made];
  }

  /** A function that fills a replacement template from a match. */
  expander(template: string): (found: Match) => string {
    return expander(template, this.translation);
  }

  /** The pieces between matches, with each match's groups among them. */
  split(text: string, limit = 0): (string | null)[] {
    const pieces: (string | null)[] = [];
    let [position, made] = [0, 0];
    for (const found of this.finditer(text)) {
      pieces.push(text.slice(position, found.start), ...found.groups());
      position = found.end;
      if (++made === limit) break;
    }
    return [...pieces, text.slice(position)];
  }

  /** After an empty match Python tries the same place again, for one that is not empty. */
  private afterEmpty(text: string, position: number): Match | undefined {
    if (position >= text.length) return undefined;
    if (this.translation.prefersShort) {
      this.advancing ??= this.build(`(?=(?<rest>[^]*))(?:${this.translation.source})(?!\\k<rest>)`, 'y');
      const longer = this.run(this.advancing, text, position);
      if (longer) return longer;
    }
    return this.search(text, position + (isPairAt(text, position) ? 2 : 1));
  }

  private run(expression: RegExp, text: string, from: number): Match | undefined {
    expression.lastIndex = from;
    const found = expression.exec(text);
    // V8 can match an assertion between the two halves of one character.
    if (found && isPairAt(text, found.index - 1)) return this.run(expression, text, found.index + 1);
    return found ? new Match(found, this.translation, expression.source) : undefined;
  }

  private build(source: string, flag: string): RegExp {
    try {
      return new RegExp(source, this.translation.flags + flag);
    } catch (error) {
      throw new RegexError(`playshift cannot run this pattern: ${String(error).split(': ').at(-1)}`);
    }
  }
}

/** Python's `re.Match`. A group that took no part is `null`. */
export class Match {
  readonly start: number;
  readonly end: number;

  constructor(
    private readonly found: RegExpExecArray,
    private readonly translation: Translation,
    private readonly source: string,
  ) {
    this.start = found.index;
    this.end = found.index + found[0].length;
  }

  get text(): string {
    return this.found[0];
  }

  group(key: number | string = 0): string | null {
    const number = this.numberOf(key);
    return number === 0 ? this.text : (this.found.groups?.[`g${number}`] ?? null);
  }

  /** Where a group starts and ends, or nothing if it took no part. Finding out means matching again. */
  span(key: number | string): [start: number, end: number] | undefined {
    const indexed = new RegExp(this.source, `${this.translation.flags}dy`);
    indexed.lastIndex = this.start;
    const number = this.numberOf(key);
    return number === 0 ? [this.start, this.end] : indexed.exec(this.found.input)?.indices?.groups?.[`g${number}`];
  }

  groups(): (string | null)[] {
    return Array.from({ length: this.translation.groupCount }, (_, index) => this.group(index + 1));
  }

  groupdict(): Map<string, string | null> {
    return new Map(Array.from(this.translation.groupNames, ([name, number]) => [name, this.group(number)]));
  }

  expand(template: string): string {
    return expander(template, this.translation)(this);
  }

  private numberOf(key: number | string): number {
    const number = typeof key === 'string' ? this.translation.groupNames.get(key) : key;
    if (number !== undefined && number >= 0 && number <= this.translation.groupCount) return number;
    throw new RegexError('no such group');
  }
}

function expander(template: string, translation: Translation): (found: Match) => string {
  const parts = parseReplacement(template, translation);
  return (found) => parts.map((part) => (typeof part === 'string' ? part : (found.group(part) ?? ''))).join('');
}

function isPairAt(text: string, position: number): boolean {
  return (text.codePointAt(position) ?? 0) > 0xffff;
}
