import { InputError } from '../../../modules/values/errors.ts';
import { splitLines } from '../../../modules/values/text.ts';
import type { Value } from '../../../modules/values/value.ts';
import { pad } from '../format/field.ts';
import { checkTextLength } from '../limits.ts';
import { codePoints } from '../operators/sequence.ts';
import { text } from './method.ts';

/** What Python takes for white space, as the inside of a character class. */
export const SPACES = '\\t-\\r\\x1c-\\x20\\x85\\xa0\\u1680\\u2000-\\u200a\\u2028\\u2029\\u202f\\u205f\\u3000';
const SPACE = new RegExp(`[${SPACES}]`);
const WORD = new RegExp(`[^${SPACES}]+`, 'g');

/** `strip`, `lstrip` and `rstrip`. */
export function strip(self: string, chars: Value, sides: 'both' | 'left' | 'right' = 'both'): string {
  const set = chars === null ? undefined : new Set(text(chars));
  const points = codePoints(self);
  const goes = (index: number): boolean => set?.has(points[index] ?? '') ?? SPACE.test(points[index] ?? '');
  let [start, end] = [0, points.length];
  while (sides !== 'right' && start < end && goes(start)) start++;
  while (sides !== 'left' && start < end && goes(end - 1)) end--;
  const kept = points.slice(start, end);
  return typeof kept === 'string' ? kept : kept.join('');
}

export function split(self: string, separator: Value, limit: number): string[] {
  if (separator === null) {
    const words = [...self.matchAll(WORD)];
    const rest = limit < 0 ? undefined : words[limit];
    const texts = words.map(([word]) => word);
    return rest ? [...texts.slice(0, limit), self.slice(rest.index)] : texts;
  }
  if (separator === '') throw new InputError('empty separator');
  const parts = self.split(text(separator));
  return limit < 0 || parts.length <= limit
    ? parts
    : [...parts.slice(0, limit), parts.slice(limit).join(text(separator))];
}

export function rsplit(self: string, separator: Value, limit: number): string[] {
  const parts = split(reversed(self), separator === null ? null : reversed(text(separator)), limit);
  return parts.map(reversed).reverse();
}

export function reversed(self: string): string {
  return [...self].reverse().join('');
}

export function replace(self: string, old: string, replacement: string, count: number): string {
  const parts = old === '' ? ['', ...self, ''] : self.split(old);
  const kept = count < 0 ? [] : parts.splice(count + 1);
  checkTextLength(self.length + (parts.length - 1) * (replacement.length - old.length));
  return [parts.join(replacement), ...kept].join(old);
}

export function joinTexts(parts: readonly string[], separator: string): string {
  checkTextLength(parts.reduce((sum, part) => sum + part.length + separator.length, 0));
  return parts.join(separator);
}

export function linesWithEnds(self: string): string[] {
  let start = 0;
  return splitLines(self).map((line) => {
    const from = start;
    start += line.length + (self.startsWith('\r\n', start + line.length) ? 2 : 1);
    return self.slice(from, start);
  });
}

export function capitalize(self: string): string {
  const [first = ''] = self;
  const [upper = '', ...more] = first.toUpperCase();
  return upper + more.join('').toLowerCase() + self.toLowerCase().slice(first.toLowerCase().length);
}

export function center(self: string, width: number, fill = ' '): string {
  const length = codePoints(self).length;
  // An odd space goes to the left only when the width is odd too.
  const before = ((width - length) >> 1) + ((width - length) & width & 1);
  return pad(pad(self, length + before, fill, '>'), width, fill, '<');
}

export function isLower(self: string): boolean {
  return /\p{Lowercase}/u.test(self) && !/[\p{Uppercase}\p{Lt}]/u.test(self);
}

export function isUpper(self: string): boolean {
  return /\p{Uppercase}/u.test(self) && !/[\p{Lowercase}\p{Lt}]/u.test(self);
}
