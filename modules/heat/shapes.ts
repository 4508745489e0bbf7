import { didYouMean } from '../sdk/suggest.ts';
import { InputError } from '../values/errors.ts';
import { str } from '../values/text.ts';
import { type Dict, Float, isDict, isInt, narrowInt, typeName, type Value } from '../values/value.ts';

// These name a wrong value's type and never quote it, since it may come from a hidden parameter.

export function asText(value: Value | undefined, what: string): string {
  return typeof value === 'string' ? value : refuse(value, what, 'a string');
}

export function asList(value: Value | undefined, what: string): Value[] {
  return Array.isArray(value) ? value : refuse(value, what, 'a list');
}

export function asMap(value: Value | undefined, what: string): Dict {
  return isDict(value) ? value : refuse(value, what, 'a map');
}

/** A map that has no keys but `known`. */
export function asRecord(value: Value | undefined, what: string, known: readonly string[]): Dict {
  const map = asMap(value, what);
  const stray = [...map.keys()].map(str).find((key) => !known.includes(key));
  if (stray === undefined) return map;
  throw new InputError(`${what} may have only ${known.join(', ')}, not '${stray}'.${didYouMean(stray, known)}`);
}

/** A function's arguments, which `form` shows, such as `[delimiter, list]`. */
export function asArguments(value: Value, form: string, least: number, most = least): Value[] {
  if (Array.isArray(value) && value.length >= least && value.length <= most) return value;
  throw new InputError(`the arguments must be of the form ${form}`);
}

/** A number, or text that Python reads as one. */
export function toNumber(value: Value | undefined): number | bigint | Float | undefined {
  if (isInt(value) || value instanceof Float) return value;
  const text = typeof value === 'string' ? value.trim().replace(/(?<=\d)_(?=\d)/g, '') : '';
  if (/^[-+]?\d+$/.test(text)) return narrowInt(BigInt(text));
  return /^[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?$/i.test(text) ? new Float(Number(text)) : undefined;
}

export function toIndex(value: Value | undefined): number | undefined {
  const number = toNumber(value);
  return isInt(number) ? Number(number) : undefined;
}

function refuse(value: Value | undefined, what: string, expected: string): never {
  throw new InputError(
    value === undefined ? `${what} is missing` : `${what} must be ${expected}, not ${typeName(value)}`,
  );
}
