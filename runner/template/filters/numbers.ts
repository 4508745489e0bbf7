import { InputError } from '../../../modules/values/errors.ts';
import { str } from '../../../modules/values/text.ts';
import { Float, isTruthy, narrowInt, type Value } from '../../../modules/values/value.ts';
import { scaled } from '../format/decimal.ts';
import { formatPercent } from '../format/percent.ts';
import { REQUIRED, withSignature } from '../signature.ts';
import { type Filters, numberFrom } from './arguments.ts';

/** Each is 1024 times the one before. */
const UNITS = [...'BKMGTPEZY'];
const PREFIXES = ['', 'kilo', 'mega', 'giga', 'tera', 'peta', 'exa', 'zeta', 'yotta'];

export const numberFilters: Filters = {
  log: withSignature({ base: new Float(Math.E) }, (input, { base }) =>
    calculate('log', input, base, (x, y) => (y === 10 ? Math.log10(x) : Math.log(x) / Math.log(y))),
  ),
  pow: withSignature({ y: REQUIRED }, (input, { y }) => calculate('pow', input, y, Math.pow)),
  root: withSignature({ base: 2 }, (input, { base }) =>
    calculate('root', input, typeof base === 'string' && Number(base) ? new Float(Number(base)) : base, (x, y) =>
      y === 2 ? Math.sqrt(x) : x ** (1 / y),
    ),
  ),
  human_readable: withSignature({ isbits: false, unit: null }, (input, { isbits, unit }) => {
    const size = numberFrom(input, 'it failed on bad input: it takes a number');
    const fits = (name: string, rank: number): boolean =>
      unit === null ? size >= 1024 ** rank : name === str(unit).toUpperCase();
    const rank = Math.max(UNITS.findLastIndex(fits), 0);
    const word = isTruthy(isbits) ? 'bits' : 'Bytes';
    return `${formatPercent('%.2f', new Float(size / 1024 ** rank))} ${rank === 0 ? word : `${UNITS[rank]}${word[0]}`}`;
  }),
  human_to_bytes: withSignature({ default_unit: null, isbits: false }, (input, { default_unit, isbits }) => {
    const [, digits, written] = /^(\d*\.?\d+)\s*([A-Za-z]+)?\s*$/.exec(str(input)) ?? [];
    if (digits === undefined) throw badSize(`can't interpret following string: ${str(input)}`);
    const factor = 1024 ** unitRank(written ?? str(default_unit ?? 'B'), isTruthy(isbits));
    return narrowInt(scaled(Number(digits) * factor, 0));
  }),
};

function calculate(name: string, left: Value, right: Value, apply: (x: number, y: number) => number): Float {
  const demand = `${name}() can only be used on numbers`;
  const [x, y] = [numberFrom(left, demand), numberFrom(right, demand)];
  const result = apply(x, y);
  if (Number.isFinite(result) || !Number.isFinite(x + y)) return new Float(result);
  throw new InputError(`math domain or range error in ${name}(${x}, ${y})`);
}

function unitRank(unit: string, isBits: boolean): number {
  const letter = unit.charAt(0).toUpperCase();
  const rank = UNITS.indexOf(letter);
  if (rank < 0) throw badSize(`the suffix must be one of ${UNITS.toReversed().join(', ')}, not ${unit}`);
  const short = (rank === 0 ? '' : letter) + (isBits ? 'b' : 'B');
  const long = PREFIXES[rank] + (isBits ? 'bit' : 'byte');
  if (unit.length === 1 || unit === short || unit.toLowerCase() === long) return rank;
  throw badSize(`the unit must be ${short} or ${long}, not ${unit}`);
}

function badSize(cause: string): InputError {
  return new InputError(`it can't interpret the size: ${cause}`);
}
