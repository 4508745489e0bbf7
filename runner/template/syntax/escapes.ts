import { CONTROL_ESCAPES } from '../../../modules/values/text.ts';
import { TemplateSyntaxError } from './error.ts';

const SIMPLE: Readonly<Record<string, string>> = {
  '\n': '',
  '\\': '\\',
  "'": "'",
  '"': '"',
  ...CONTROL_ESCAPES,
};

/** The text that the inside of a Python string literal stands for. An unknown escape keeps its backslash. */
export function readEscapes(literal: string, offset: number): string {
  return literal.replace(/\\([0-7]{1,3}|x[\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8}|.)/gs, (whole, code: string) => {
    if (/^[0-7]/.test(code)) return String.fromCodePoint(Number.parseInt(code, 8));
    if (code === 'N') throw new TemplateSyntaxError('\\N{name} escapes are not supported: use \\uXXXX', offset);
    if (!/^[xuU]/.test(code)) return SIMPLE[code] ?? whole;
    const point = Number.parseInt(code.slice(1), 16);
    if (point <= 0x10ffff) return String.fromCodePoint(point);
    throw new TemplateSyntaxError(`invalid \\${code.charAt(0)} escape`, offset);
  });
}
