import { Bytes } from '../../../../modules/values/bytes.ts';
import { InputError } from '../../../../modules/values/errors.ts';
import { TimeDelta } from '../../../../modules/values/timedelta.ts';
import { Float, isInt, isTruthy, typeName, type Value } from '../../../../modules/values/value.ts';
import { floatDigits } from '../../format/decimal.ts';
import { negate, positive } from '../../operators/arithmetic.ts';
import { readFloat, readInt, realNumber, round, truncate } from '../../operators/numbers.ts';
import { integer } from '../../operators/sequence.ts';
import { withSignature } from '../../signature.ts';
import { choose, type Filters } from '../arguments.ts';

export const numberFilters: Filters = {
  abs: withSignature({}, (input) => {
    if (input instanceof TimeDelta) return input.total < 0 ? negate(input) : input;
    if (input instanceof Float) return new Float(Math.abs(input.value));
    return realNumber(input) < 0 ? negate(input) : positive(input);
  }),
  int: withSignature({ default: 0, base: 10 }, (given, args) => {
    const input = asText(given);
    const exact = isInt(input) ? input : typeof input === 'string' ? readInt(input, integer(args.base)) : undefined;
    if (exact !== undefined) return exact;
    const number = readFloat(input);
    if (number === undefined || Number.isNaN(number)) return args.default;
    return Number.isFinite(number) || input instanceof Float ? truncate(number) : args.default;
  }),
  float: withSignature({ default: new Float(0) }, (input, args) => {
    const number = readFloat(asText(input));
    return number === undefined ? args.default : new Float(number);
  }),
  round: withSignature({ precision: 0, method: 'common' }, (input, { precision, method }) => {
    const direction = choose({ common: null, ceil: Math.ceil, floor: Math.floor }, method, 'method');
    if (!direction)
      return precision === null ? truncate(realNumber(round(input, 0))) : round(input, integer(precision));
    const scale = Number(`1e${integer(precision)}`);
    return new Float(Number(truncate(direction(Number(realNumber(input)) * scale))) / scale);
  }),
  filesizeformat: withSignature({ binary: false }, (input, { binary }) => {
    const bytes = readFloat(input);
    if (bytes === undefined) throw new InputError(`could not convert a value of type ${typeName(input)} to float`);
    const base = isTruthy(binary) ? 1024 : 1000;
    if (bytes < base) return bytes === 1 ? '1 Byte' : `${truncate(bytes)} Bytes`;
    let power = 1;
    while (power < 8 && bytes >= base ** (power + 1)) power++;
    const unit = base === 1024 ? `${'KMGTPEZY'[power - 1]}iB` : `${'kMGTPEZY'[power - 1]}B`;
    return `${floatDigits((base * bytes) / base ** (power + 1), 'f', 1, false)} ${unit}`;
  }),
};

function asText(value: Value): Value {
  return value instanceof Bytes ? value.buffer.toString() : value;
}
