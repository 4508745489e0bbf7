import { CONTROL_ESCAPES } from '../text.ts';
import { octalCharacter } from './characters.ts';
import { RegexError, Scanner } from './scanner.ts';
import type { Translation } from './translate.ts';

/** A replacement such as `\1-\g<name>\n`, as literal text and group numbers. */
export function parseReplacement(template: string, pattern: Translation): (string | number)[] {
  const scanner = new Scanner(template);
  const parts: (string | number)[] = [];
  while (!scanner.done) {
    const start = scanner.position;
    const part = scanner.accept('\\') ? readEscape(scanner, pattern) : (scanner.take(/[^\\]+/y)?.[0] ?? '');
    if (typeof part === 'number' && part > pattern.groupCount)
      scanner.fail(`invalid group reference ${part}`, start + 1);
    parts.push(part);
  }
  return parts;
}

function readEscape(scanner: Scanner, { groupNames }: Translation): string | number {
  const start = scanner.position - 1;
  const octal = scanner.take(/[0-7]{3}|0[0-7]?/y)?.[0];
  if (octal) return octalCharacter(scanner, octal);
  const digits = scanner.take(/\d\d?/y)?.[0];
  if (digits) return Number(digits);
  if (scanner.accept('g')) {
    const name = scanner.accept('<') ? scanner.nameUntil('>') : scanner.fail('missing <');
    const number = /^\d+$/.test(name) ? Number(name) : groupNames.get(name);
    if (number === undefined) throw new RegexError(`unknown group name '${name}'`);
    return number;
  }
  const letter = scanner.next();
  if (!letter) scanner.fail('bad escape (end of pattern)', start);
  if (letter === '\\') return letter;
  return (
    CONTROL_ESCAPES[letter] ?? (/[a-z]/i.test(letter) ? scanner.fail(`bad escape \\${letter}`, start) : `\\${letter}`)
  );
}
