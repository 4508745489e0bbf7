import { randomInt } from 'node:crypto';
import { InputError } from '../../values/errors.ts';

const DIGITS = '0123456789';
/** In the order that OpenShift gives to ranges, so that `a-Z` is every letter. */
const ALPHANUMERIC = `abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ${DIGITS}`;
const CLASSES: Readonly<Record<string, string>> = {
  '\\w': `${ALPHANUMERIC}_`,
  '\\d': DIGITS,
  '\\a': ALPHANUMERIC,
  '\\A': '!"#$%&\'()*+,-./:;<=>?@[\\]^_`{|}~',
};
const MAX_LENGTH = 255;

/** Replaces each `[CHARACTERS]{LENGTH}` of a parameter's `from` with random characters. */
export function generateValue(name: string, expression: string): string {
  return expression.replace(/\[([a-zA-Z0-9\\-]+)\]\{(\d+)\}/g, (written, characters: string, count: string) => {
    const parts = (characters.match(/\\.|\w-\w|./g) ?? []).map(expand);
    const length = Number(count);
    if (parts.includes('') || length < 1 || length > MAX_LENGTH) {
      throw new InputError(
        `parameter ${name}: cannot generate ${written}: expected ranges such as a-z or one of \\w, \\d, \\a and \\A, ` +
          `and a length from 1 to ${MAX_LENGTH}`,
      );
    }
    const alphabet = [...new Set(parts.join(''))];
    return Array.from({ length }, () => alphabet[randomInt(alphabet.length)]).join('');
  });
}

function expand(part: string): string {
  if (part.startsWith('\\')) return CLASSES[part] ?? '';
  if (part.length === 1) return part;
  return ALPHANUMERIC.slice(ALPHANUMERIC.indexOf(part.charAt(0)), ALPHANUMERIC.indexOf(part.charAt(2)) + 1);
}
