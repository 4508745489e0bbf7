import { MAX_NESTING } from '../value.ts';
import { type CharacterRules, namedSet, readClass, readEscape, single } from './characters.ts';
import { matchesNothing, type Repeat } from './rounds.ts';
import { Scanner } from './scanner.ts';
import { tookNoPart, witness } from './witness.ts';

/** A Python pattern as the source of a JavaScript one. Python's group N is the group named `gN`. */
export interface Translation {
  readonly source: string;
  readonly flags: string;
  readonly groupCount: number;
  readonly groupNames: ReadonlyMap<string, number>;
  /** By group, the repeats around it. */
  readonly repeats: ReadonlyMap<number, readonly Repeat[]>;
  /** Whether a longer match can hide behind an empty one, as in `|a` or `a*?`. */
  readonly prefersShort: boolean;
}

/** `flags` holds the letters of Python's inline flags: a, i, m, s, x. */
export function translate(pattern: string, flags: string): Translation {
  const first = new Translator(pattern, new Set());
  const translation = first.run(flags);
  return first.tested.size === 0 ? translation : new Translator(pattern, first.tested).run(flags);
}

class Translator {
  /** The groups of which the pattern asks whether they took part. */
  readonly tested = new Set<number>();
  /** The groups that have surely taken part by this point. */
  private certain: readonly number[] = [];
  private readonly scanner: Scanner;
  private readonly groupNames = new Map<string, number>();
  private readonly openGroups = new Set<number>();
  private readonly repeats = new Map<number, Repeat[]>();
  private groupCount = 0;
  private atomicCount = 0;
  private depth = 0;
  private engineIgnoresCase = false;
  private prefersShort = false;

  constructor(
    pattern: string,
    private readonly witnessed: ReadonlySet<number>,
  ) {
    this.scanner = new Scanner(pattern);
  }

  run(given: string): Translation {
    const { scanner } = this;
    let flags = given;
    for (;;) {
      this.skipComments(flags);
      const inline = scanner.take(/\(\?([aimsux]+)\)/y)?.[1];
      if (!inline) break;
      flags += inline;
    }
    this.engineIgnoresCase = flags.includes('i') && !flags.includes('a') && !/\(\?\w*-\w*i/.test(scanner.text);
    const source = this.alternatives(flags).join('|');
    if (!scanner.done) scanner.fail('unbalanced parenthesis');
    const { groupCount, groupNames, repeats, prefersShort } = this;
    return { source, flags: this.engineIgnoresCase ? 'iu' : 'u', groupCount, groupNames, repeats, prefersShort };
  }

  private alternatives(flags: string): string[] {
    const { scanner } = this;
    const { certain } = this;
    const branches: string[] = [];
    let source = '';
    for (this.skipComments(flags); !scanner.done && scanner.text[scanner.position] !== ')'; this.skipComments(flags)) {
      if (scanner.accept('|')) {
        branches.push(source);
        source = '';
        this.prefersShort = true;
        this.certain = certain;
      } else source += this.piece(flags);
    }
    this.certain = certain;
    return [...branches, source];
  }

  private piece(flags: string): string {
    const { scanner } = this;
    const start = scanner.position;
    if (this.quantifier()) scanner.fail('nothing to repeat', start);
    const anchor = this.anchor(flags);
    if (anchor) return anchor;
    const number = this.groupCount + 1;
    const atom = this.atom(flags);
    this.skipComments(flags);
    const quantifier = this.quantifier();
    if (!quantifier && atom.startsWith(`(?<g${number}>`)) this.certain = [...this.certain, number];
    if (!quantifier) return atom;
    const manner = scanner.take(/[?+]/y)?.[0];
    this.prefersShort ||= manner === '?';
    // A reference ties a round to the others, so it cannot be matched again by itself.
    const hasRounds = number <= this.groupCount && quantifier !== '?' && !atom.includes('\\k<');
    const mayEndEmpty = hasRounds && manner !== '?' && /[*+]|,\}/.test(quantifier) && matchesNothing(atom);
    for (let group = number; hasRounds && group <= this.groupCount; group++)
      this.repeats.set(group, [{ id: start, atom, mayEndEmpty }, ...(this.repeats.get(group) ?? [])]);
    const rounds = repeat(hasRounds ? `(?<one${start}>${atom})` : atom, quantifier, manner === '?');
    const repeated = hasRounds ? `(?<all${start}>${rounds})` : rounds;
    const source = manner === '+' ? this.atomic(repeated) : repeated;
    const end = scanner.position;
    if (this.quantifier()) scanner.fail('multiple repeat', end);
    return source;
  }

  /** A brace that does not begin a count is an ordinary character. */
  private quantifier(): string | undefined {
    const start = this.scanner.position;
    const [written, least, comma, most] = this.scanner.take(/[*+?]|\{(?!\})(\d*)(?:(,)(\d*))?\}/y) ?? [];
    if (least === undefined) return written;
    if (most && Number(most) < Number(least)) this.scanner.fail('min repeat greater than max repeat', start + 1);
    return `{${least || 0}${comma ?? ''}${most ?? ''}}`;
  }

  private anchor(flags: string): string | undefined {
    const written = this.scanner.take(/[$^]|\\[AZzbB]/y)?.[0];
    if (written === undefined) return undefined;
    if (written === '^') return flags.includes('m') ? '(?<![^\\n])' : '^';
    if (written === '$') return flags.includes('m') ? '(?![^\\n])' : '(?=\\n?$)';
    if (written === '\\A') return '^';
    if (written === '\\Z' || written === '\\z') return '$';
    if (flags.includes('a')) return written;
    const word = namedSet('w', this.rules(flags));
    const [afterWord, afterOther] = written === '\\b' ? '!=' : '=!';
    return `(?:(?<=${word})(?${afterWord}${word})|(?<!${word})(?${afterOther}${word}))`;
  }

  private atom(flags: string): string {
    const { scanner } = this;
    const rules = this.rules(flags);
    const character = scanner.next();
    if (character === '(') return this.group(flags);
    if (character === '[') return readClass(scanner, rules);
    if (character === '.') return flags.includes('s') ? '[^]' : '[^\\n]';
    if (character !== '\\') return single(character, rules);
    const start = scanner.position;
    const set = scanner.take(/[dDsSwW]/y)?.[0];
    if (set) return namedSet(set, rules);
    const number = scanner.take(/(?![0-7]{3})[1-9]\d?/y)?.[0];
    return number ? this.reference(Number(number), start) : single(readEscape(scanner), rules);
  }

  private group(flags: string): string {
    const { scanner } = this;
    const start = scanner.position - 1;
    if (!scanner.accept('?')) return this.capture(flags, start);
    if (scanner.accept('P<')) return this.capture(flags, start, scanner.nameUntil('>'));
    if (scanner.accept('P=')) {
      const name = scanner.nameUntil(')');
      return this.reference(
        this.groupNames.get(name) ?? scanner.fail(`unknown group name '${name}'`, start + 4),
        start,
      );
    }
    if (scanner.accept('>')) return this.atomic(this.body(flags, start));
    const kind = scanner.take(/:|<?[=!]/y)?.[0];
    if (kind) return `(?${kind}${this.body(flags, start)})`;
    const [scoped, on = '', off = ''] = scanner.take(/([aimsux]*)(?:-([imsx]+))?:/y) ?? [];
    if (scoped) return `(?:${this.body([...flags, ...on].filter((flag) => !off.includes(flag)).join(''), start)})`;
    if (scanner.take(/[aimsux]+\)/y)) scanner.fail('global flags not at the start of the expression', start);
    if (scanner.accept('(')) return this.conditional(flags, start);
    return scanner.fail(`unknown extension ?${scanner.take(/[P<]?.?/y)?.[0]}`, start + 1);
  }

  private capture(flags: string, start: number, name?: string): string {
    const number = ++this.groupCount;
    if (name !== undefined) {
      if (!/^[\p{ID_Start}_]\p{ID_Continue}*$/u.test(name)) {
        this.scanner.fail(`bad character in group name '${name}'`, start + 4);
      }
      if (this.groupNames.has(name)) this.scanner.fail(`redefinition of group name '${name}'`, start + 4);
      this.groupNames.set(name, number);
    }
    this.openGroups.add(number);
    const body = this.body(flags, start);
    this.openGroups.delete(number);
    return `(?<g${number}>${this.witnessed.has(number) ? `(?:${body})${witness(number)}` : body})`;
  }

  private conditional(flags: string, start: number): string {
    const { scanner } = this;
    const name = scanner.nameUntil(')');
    const number = /^\d+$/.test(name) ? Number(name) : this.groupNames.get(name);
    if (!number) return scanner.fail(`unknown group name '${name}'`, start + 3);
    const [yes = '', no = '', ...more] = this.branches(flags, start);
    if (more.length > 0) scanner.fail('conditional backref with more than two branches', start);
    if (number > this.groupCount) scanner.fail(`invalid group reference ${number}`, start + 3);
    this.tested.add(number);
    this.prefersShort = true;
    return `(?:(?!${tookNoPart(number)})${yes}|(?=${tookNoPart(number)})${no})`;
  }

  private body(flags: string, start: number): string {
    return this.branches(flags, start).join('|');
  }

  private branches(flags: string, start: number): string[] {
    if (++this.depth > MAX_NESTING) this.scanner.fail(`groups are nested more than ${MAX_NESTING} deep`, start);
    const source = this.alternatives(flags);
    if (!this.scanner.accept(')')) this.scanner.fail('missing ), unterminated subpattern', start);
    this.depth--;
    return source;
  }

  private reference(number: number, start: number): string {
    if (number > this.groupCount) this.scanner.fail(`invalid group reference ${number}`, start);
    if (this.openGroups.has(number)) this.scanner.fail('cannot refer to an open group', start);
    if (this.certain.includes(number)) return `\\k<g${number}>`;
    this.tested.add(number);
    return `(?:\\k<g${number}>(?!${tookNoPart(number)}))`;
  }

  /** A lookahead never gives back what it matched, so consuming its capture is an atomic group. */
  private atomic(source: string): string {
    const name = `a${++this.atomicCount}`;
    return `(?:(?=(?<${name}>${source}))\\k<${name}>)`;
  }

  private skipComments(flags: string): void {
    const comment = flags.includes('x') ? /[ \t-\r]+|#[^\n]*|\(\?#[^)]*\)/y : /\(\?#[^)]*\)/y;
    while (this.scanner.take(comment));
  }

  private rules(flags: string): CharacterRules {
    return { ascii: flags.includes('a'), bothCases: flags.includes('i') && !this.engineIgnoresCase };
  }
}

function repeat(atom: string, quantifier: string, lazy: boolean): string {
  // JavaScript's own `?` would discard a group that matched nothing.
  if (quantifier === '?' && atom.startsWith('(')) return lazy ? `(?:|${atom})` : `(?:${atom}|)`;
  return (/^\(\?<?[=!]/.test(atom) ? `(?:${atom})` : atom) + quantifier + (lazy ? '?' : '');
}
