import { InputError } from '../../../modules/values/errors.ts';
import { floatText } from '../../../modules/values/text.ts';

const MAX_PRECISION = 10_000;

/** A float's size, without its sign, in one of C's formats `e`, `f` and `g`, or in `str.format`'s default (''). */
export function floatDigits(value: number, type: string, given: number | undefined, alternate: boolean): string {
  if (!Number.isFinite(value) || (type === '' && given === undefined)) return floatText(Math.abs(value));
  const precision = given ?? 6;
  if (precision > MAX_PRECISION) throw new InputError(`a precision must be at most ${MAX_PRECISION}`);
  if (type === 'f') return withPoint(scaled(value, precision), precision, alternate);
  const significant = type === 'e' ? precision + 1 : Math.max(precision, 1);
  const { digits, exponent } = significantDigits(value, significant);
  const isFixed = type !== 'e' && exponent >= -4 && exponent < significant - (type === '' ? 1 : 0);
  let body = withPoint(digits, significant - 1 - (isFixed ? exponent : 0), alternate);
  if (type !== 'e' && !alternate && body.includes('.')) body = body.replace(/\.?0*$/, '');
  if (isFixed) return type === '' && !body.includes('.') ? `${body}.0` : body;
  return `${body}e${exponent < 0 ? '-' : '+'}${String(Math.abs(exponent)).padStart(2, '0')}`;
}

/** The size of a finite float times 10 to a power, rounded exactly. `toFixed` rounds a tie up, and Python does not. */
export function scaled(value: number, power: number): bigint {
  const [numerator, denominator] = asFraction(Math.abs(value));
  const ten = 10n ** BigInt(Math.abs(power));
  return power < 0 ? roundHalfEven(numerator, denominator * ten) : roundHalfEven(numerator * ten, denominator);
}

export function asFraction(finite: number): [bigint, bigint] {
  let [numerator, denominator] = [finite, 1n];
  while (!Number.isInteger(numerator)) [numerator, denominator] = [numerator * 2, denominator * 2n];
  return [BigInt(numerator), denominator];
}

export function roundHalfEven(numerator: bigint, denominator: bigint): bigint {
  const [whole, twiceRest] = [numerator / denominator, 2n * (numerator % denominator)];
  return twiceRest > denominator || (twiceRest === denominator && whole % 2n === 1n) ? whole + 1n : whole;
}

function significantDigits(value: number, count: number): { digits: bigint; exponent: number } {
  const exponent = Number(value.toExponential(30).split('e')[1]);
  const digits = scaled(value, count - 1 - exponent);
  return String(digits).length > count ? { digits: digits / 10n, exponent: exponent + 1 } : { digits, exponent };
}

function withPoint(digits: bigint, places: number, keepPoint: boolean): string {
  const text = String(digits).padStart(places + 1, '0');
  return places === 0 ? text + (keepPoint ? '.' : '') : `${text.slice(0, -places)}.${text.slice(-places)}`;
}
