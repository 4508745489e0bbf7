import { numericValue } from '../../../modules/values/equality.ts';
import { InputError } from '../../../modules/values/errors.ts';
import { floatText } from '../../../modules/values/text.ts';
import { Float, type Int, narrowInt, typeName, type Value } from '../../../modules/values/value.ts';
import { roundHalfEven, scaled } from '../format/decimal.ts';
import { defined } from '../undefined.ts';

const FLOAT =
  /^[+-]?(?:(?:\d(?:_?\d)*(?:\.(?:\d(?:_?\d)*)?)?|\.\d(?:_?\d)*)(?:e[+-]?\d(?:_?\d)*)?|(inf|infinity)|nan)$/i;
const PREFIXES: Readonly<Record<string, number>> = { '0b': 2, '0o': 8, '0x': 16 };
// Python's own limit on the digits of an integer's text.
const MAX_DIGITS = 4300;

/** Python's `int(text, base)`, or nothing if the text is no integer. */
export function readInt(text: string, base = 10): Int | undefined {
  const [, sign, body] = /^([+-]?)(\w+)$/.exec(text.trim().toLowerCase()) ?? [];
  if (!body || body.length > MAX_DIGITS) return undefined;
  const named = PREFIXES[body.slice(0, 2)];
  const isPrefixed = named !== undefined && (base === 0 || base === named);
  const radix = isPrefixed ? named : base || 10;
  const written = isPrefixed ? body.slice(2).replace(/^_/, '') : body;
  if (/^_|__|_$|^$/.test(written) || (base === 0 && /^0+[1-9]/.test(body))) return undefined;
  const digits = Array.from(written.replaceAll('_', ''), (digit) => Number.parseInt(digit, radix));
  if (digits.some(Number.isNaN)) return undefined;
  const size = digits.reduce((sum, digit) => sum * BigInt(radix) + BigInt(digit), 0n);
  return narrowInt(sign === '-' ? -size : size);
}

/** Python's `float(value)`, or nothing if it would fail. */
export function readFloat(value: Value): number | undefined {
  if (typeof value !== 'string') {
    const number = numericValue(value);
    return number === undefined ? number : Number(number);
  }
  const match = FLOAT.exec(value.trim());
  return match ? Number(match[1] ? match[0].replace(match[1], 'Infinity') : match[0].replaceAll('_', '')) : undefined;
}

/** The number that a bool, int or float stands for. */
export function realNumber(value: Value): Int {
  const number = numericValue(value);
  if (number === undefined) throw new InputError(`must be real number, not ${typeName(defined(value))}`);
  return number;
}

/** Python's `int(number)`. */
export function truncate(number: Int): Int {
  if (typeof number === 'bigint') return number;
  if (!Number.isFinite(number)) throw new InputError(`cannot convert float ${floatText(number)} to integer`);
  return narrowInt(BigInt(Math.trunc(number)));
}

/** Python's `round(value, digits)`: a tie goes to the even digit, and an int stays an int. */
export function round(value: Value, digits: number): Value {
  const number = realNumber(value);
  const places = Math.min(Math.max(digits, -400), 400);
  if (!(value instanceof Float)) {
    const unit = 10n ** BigInt(Math.max(-places, 0));
    const sign = number < 0 ? -1n : 1n;
    return narrowInt(sign * roundHalfEven(sign * BigInt(number), unit) * unit);
  }
  if (!Number.isFinite(value.value) || value.value === 0) return value;
  return new Float(Math.sign(value.value) * Number(`${scaled(value.value, places)}e${-places}`));
}
