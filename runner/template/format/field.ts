import { InputError } from '../../../modules/values/errors.ts';
import { repr } from '../../../modules/values/text.ts';
import type { Int, Value } from '../../../modules/values/value.ts';
import { checkTextLength } from '../limits.ts';
import { codePoints } from '../operators/sequence.ts';
import { floatDigits } from './decimal.ts';

/** How one value is laid out, whether `%` or `str.format` asked. */
export interface Field {
  readonly fill: string;
  /** `<`, `>`, `^`, or `=` for padding between the sign and the digits. */
  readonly align: string;
  /** What stands before a number that is not negative. */
  readonly sign: string;
  readonly alternate: boolean;
  readonly width: number;
  readonly grouping: string;
  readonly precision: number | undefined;
}

const RADIXES: Readonly<Record<string, number>> = { b: 2, o: 8, x: 16, X: 16 };

export function textField(text: string, field: Field): string {
  const shown = field.precision === undefined ? text : [...text].slice(0, field.precision).join('');
  return pad(shown, field.width, field.fill, field.align);
}

export function integerField(value: Int, type: string, field: Field): string {
  const radix = RADIXES[type];
  const digits = (value < 0 ? -value : value).toString(radix).padStart(field.precision ?? 0, '0');
  const lead = (value < 0 ? '-' : field.sign) + (field.alternate && radix ? `0${type}` : '');
  return numberField(lead, type === 'X' ? digits.toUpperCase() : digits, '', field, radix ? 4 : 3);
}

export function floatField(value: number, type: string, field: Field): string {
  const [shown, style] = type === '%' ? [value * 100, 'f'] : [value, type.toLowerCase()];
  const text = floatDigits(shown, style, field.precision, field.alternate) + (type === '%' ? '%' : '');
  const [, whole = '', rest = ''] = /^(\d*)(.*)$/.exec(/[EFG]/.test(type) ? text.toUpperCase() : text) ?? [];
  return numberField(value < 0 || Object.is(value, -0) ? '-' : field.sign, whole, rest, field, 3);
}

export function pad(text: string, width: number, fill: string, align: string): string {
  checkTextLength(width);
  const missing = Math.max(width - codePoints(text).length, 0);
  const before = align === '<' ? 0 : align === '^' ? missing >> 1 : missing;
  return fill.repeat(before) + text + fill.repeat(missing - before);
}

/** Python's `ascii()`. */
export function ascii(value: Value): string {
  return repr(value).replace(/[^ -~]/gu, escapeCharacter);
}

export function escapeCharacter(character: string): string {
  const hex = (character.codePointAt(0) ?? 0).toString(16);
  const [letter, width] = hex.length <= 2 ? ['x', 2] : hex.length <= 4 ? ['u', 4] : ['U', 8];
  return `\\${letter}${hex.padStart(width, '0')}`;
}

export function character(code: Int): string {
  if (code < 0 || code > 0x10ffff) throw new InputError('%c arg not in range(0x110000)');
  return String.fromCodePoint(Number(code));
}

function numberField(lead: string, whole: string, rest: string, field: Field, groupSize: number): string {
  const { fill, align, width, grouping } = field;
  const room = width - lead.length - rest.length;
  let digits = whole;
  if (grouping && whole) {
    // Padding zeros are grouped like any other digit.
    if (fill === '0' && align === '=') digits = pad(whole, room - Math.floor((room - 1) / (groupSize + 1)), '0', '>');
    const first = digits.length % groupSize || groupSize;
    digits = digits.slice(0, first) + digits.slice(first).replace(new RegExp(`.{${groupSize}}`, 'g'), `${grouping}$&`);
  }
  return align === '=' ? lead + pad(digits, room, fill, '>') + rest : pad(lead + digits + rest, width, fill, align);
}
