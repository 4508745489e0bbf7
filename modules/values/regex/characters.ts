import { CONTROL_ESCAPES } from '../text.ts';
import type { Scanner } from './scanner.ts';

export interface CharacterRules {
  readonly ascii: boolean;
  /** Letters are written in both cases, where the engine's own `i` flag cannot be used. */
  readonly bothCases: boolean;
}

const UNICODE_SETS: Readonly<Record<string, string>> = {
  d: '\\p{Nd}',
  D: '\\P{Nd}',
  w: '\\p{L}\\p{N}_',
  s: '\\t-\\r\\x1c-\\x20\\x85\\xa0\\u1680\\u2000-\\u200a\\u2028\\u2029\\u202f\\u205f\\u3000',
  S: '\\x00-\\x08\\x0e-\\x1b\\x21-\\x84\\x86-\\x9f\\xa1-\\u167f\\u1681-\\u1fff\\u200b-\\u2027\\u202a-\\u202e\\u2030-\\u205e\\u2060-\\u2fff\\u3001-\\u{10ffff}',
};
const ASCII_SETS: Readonly<Record<string, string>> = {
  d: '\\d',
  D: '\\D',
  w: '\\w',
  W: '\\W',
  s: '\\t-\\r ',
  S: '\\x00-\\x08\\x0e-\\x1f\\x21-\\u{10ffff}',
};
const HEX_DIGITS: Readonly<Record<string, RegExp>> = { x: /[\da-f]{2}/iy, u: /[\da-f]{4}/iy, U: /[\da-f]{8}/iy };
/** No letter beyond this code point has two cases. */
const LAST_CASED = 0x1e943;

/** A `[...]` whose opening bracket has been read. */
export function readClass(scanner: Scanner, rules: CharacterRules): string {
  const start = scanner.position - 1;
  const negated = scanner.accept('^');
  let body = '';
  let nonWord = false;
  const member = (): string | { set: string } => {
    if (scanner.done) scanner.fail('unterminated character set', start);
    const set = scanner.take(/\\([dDsSwW])/y)?.[1];
    if (set) return { set };
    return scanner.accept('\\') ? readEscape(scanner) : scanner.next();
  };
  do {
    const from = scanner.position;
    const low = member();
    if (scanner.take(/-(?!\])/y)) {
      const high = member();
      if (typeof low !== 'string' || typeof high !== 'string' || codeOf(low) > codeOf(high)) {
        scanner.fail(`bad character range ${scanner.text.slice(from, scanner.position)}`, from);
      }
      body += `${literal(low)}-${literal(high)}${otherCases(low, high, rules)}`;
    } else if (typeof low === 'string') body += literal(low) + otherCases(low, low, rules);
    else {
      const set = setsFor(rules)[low.set];
      body += set ?? '';
      nonWord ||= set === undefined;
    }
  } while (!scanner.accept(']'));
  // Unicode's `\W` is a complement, which cannot stand inside another class.
  if (nonWord) return `(?:(?${negated ? '!' : '='}[${body}]|${namedSet('W', rules)})[^])`;
  return `[${negated ? '^' : ''}${body}]`;
}

/** `\d`, `\s`, `\w` or their complements, by letter. */
export function namedSet(letter: string, rules: CharacterRules): string {
  const lower = letter.toLowerCase();
  return `[${letter === lower ? '' : '^'}${setsFor(rules)[lower]}]`;
}

export function single(character: string, rules: CharacterRules): string {
  const others = otherCases(character, character, rules);
  return others ? `[${literal(character)}${others}]` : literal(character);
}

/** The one character that an escape stands for. Its backslash has been read. */
export function readEscape(scanner: Scanner): string {
  const start = scanner.position - 1;
  const octal = scanner.take(/[0-7]{1,3}/y)?.[0];
  if (octal) return octalCharacter(scanner, octal);
  const letter = scanner.next();
  if (!letter) scanner.fail('bad escape (end of pattern)', start);
  const digits = HEX_DIGITS[letter];
  if (digits) {
    const code = Number.parseInt(scanner.take(digits)?.[0] ?? scanner.fail(`incomplete escape \\${letter}`, start), 16);
    return code > 0x10ffff ? scanner.fail(`bad escape \\${letter}`, start) : String.fromCodePoint(code);
  }
  if (letter === 'N') scanner.fail('playshift does not support \\N{NAME}; write the character itself', start);
  return CONTROL_ESCAPES[letter] ?? (/[a-z\d]/i.test(letter) ? scanner.fail(`bad escape \\${letter}`, start) : letter);
}

export function octalCharacter(scanner: Scanner, digits: string): string {
  const code = Number.parseInt(digits, 8);
  if (code > 0xff) scanner.fail(`octal escape value \\${digits} outside of range 0-0o377`, scanner.position - 4);
  return String.fromCharCode(code);
}

function setsFor({ ascii }: CharacterRules): Readonly<Record<string, string>> {
  return ascii ? ASCII_SETS : UNICODE_SETS;
}

function otherCases(low: string, high: string, { ascii, bothCases }: CharacterRules): string {
  let others = '';
  const last = bothCases ? Math.min(codeOf(high), ascii ? 0x7f : LAST_CASED) : -1;
  for (let code = codeOf(low); code <= last; code++) {
    const character = String.fromCodePoint(code);
    for (const other of [character.toLowerCase(), character.toUpperCase()]) {
      if (other !== character && other.length === character.length) others += literal(other);
    }
  }
  return others;
}

function literal(character: string): string {
  return /^[a-z_ ]$/i.test(character) ? character : `\\u{${codeOf(character).toString(16)}}`;
}

function codeOf(character: string): number {
  return character.codePointAt(0) ?? 0;
}
