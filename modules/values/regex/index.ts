import { TextCache } from '../cache.ts';
import { scanWarily, Unfinished } from './patience.ts';
import { parseReplacement } from './replacement.ts';
import { quickLength } from './risk.ts';
import { lastCapture } from './rounds.ts';
import { type Found, type Scan, scan } from './scan.ts';
import { RegexError, tooHard } from './scanner.ts';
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
  private readonly quickLength: number;
  private atStart: RegExp | undefined;
  private whole: RegExp | undefined;
  private advancing: RegExp | undefined;

  constructor(readonly translation: Translation) {
    this.anywhere = this.build(translation.source, 'g');
    this.quickLength = quickLength(translation.source);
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

  finditer(text: string, limit = Infinity): Match[] {
    const { source, prefersShort } = this.translation;
    if (prefersShort) this.advancing ??= this.build(`(?=(?<rest>[^]*))(?:${source})(?!\\k<rest>)`, 'y');
    const all = this.scan({ expression: this.anywhere, advancing: this.advancing, text, from: 0, limit });
    return all.map((found) => new Match(found, this, this.anywhere, text));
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
    for (const found of count < 0 ? [] : this.finditer(text, count || Infinity)) {
      result += text.slice(position, found.start) + replace(found);
      position = found.end;
      made++;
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
    let position = 0;
    for (const found of this.finditer(text, limit > 0 ? limit : Infinity)) {
      pieces.push(text.slice(position, found.start), ...found.groups());
      position = found.end;
    }
    return [...pieces, text.slice(position)];
  }

  scan(job: Scan): Found[] {
    try {
      return job.text.length - job.from > this.quickLength ? scanWarily(job) : scan(job);
    } catch (error) {
      throw error instanceof Unfinished ? error : tooHard(error);
    }
  }

  private run(expression: RegExp, text: string, from: number): Match | undefined {
    const [found] = this.scan({ expression, text, from, limit: 1 });
    return found && new Match(found, this, expression, text);
  }

  private build(source: string, flag: string): RegExp {
    try {
      return new RegExp(source, this.translation.flags + (this.translation.repeats.size > 0 ? 'd' : '') + flag);
    } catch (error) {
      throw tooHard(error);
    }
  }
}

/** Python's `re.Match`. A group that took no part is `null`. */
export class Match {
  readonly start: number;
  readonly end: number;
  private readonly translation: Translation;

  constructor(
    private readonly found: Found,
    private readonly pattern: Pattern,
    private readonly expression: RegExp,
    private readonly input: string,
  ) {
    this.translation = pattern.translation;
    this.start = found.start;
    this.end = found.start + found.text.length;
  }

  get text(): string {
    return this.found.text;
  }

  group(key: number | string = 0): string | null {
    const number = this.numberOf(key);
    if (number === 0) return this.text;
    if (!this.translation.repeats.has(number)) return this.found.groups?.[`g${number}`] ?? null;
    const span = this.span(number);
    return span ? this.input.slice(...span) : null;
  }

  /** Where a group starts and ends, or nothing if it took no part. Finding out means matching again. */
  span(key: number | string): [start: number, end: number] | undefined {
    const number = this.numberOf(key);
    if (number === 0) return [this.start, this.end];
    const { flags, repeats } = this.translation;
    const matchAt = (source: string, from: number): Found | undefined =>
      this.pattern.scan({ expression: new RegExp(source, `${flags}dy`), text: this.input, from, limit: 1 })[0];
    const spans = this.found.spans ?? matchAt(this.expression.source, this.start)?.spans;
    return lastCapture(`g${number}`, repeats.get(number) ?? [], spans, this.input, matchAt);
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
