import { zonedTime } from '../../../modules/values/clock.ts';
import { InputError } from '../../../modules/values/errors.ts';
import { strftime } from '../../../modules/values/strftime.ts';
import { strptime } from '../../../modules/values/strptime.ts';
import { str } from '../../../modules/values/text.ts';
import { isTruthy } from '../../../modules/values/value.ts';
import { zoneOf } from '../../../modules/values/zone.ts';
import { readFloat } from '../operators/numbers.ts';
import { withSignature } from '../signature.ts';
import { type Filters, textOf } from './arguments.ts';

export const timeFilters: Filters = {
  strftime: withSignature({ second: null, utc: false }, (input, { second, utc }, { surroundings }) => {
    const seconds = second === null ? Date.now() / 1000 : (readFloat(second) ?? Number.NaN);
    const moment = new Date(Math.floor(seconds) * 1000).getTime();
    if (Number.isNaN(moment)) throw new InputError(`Invalid value for epoch value (${str(second)})`);
    // The C library formats this one, and it has no `%f`.
    const format = textOf(input, 'the format').replace(/%./g, (directive) => (directive === '%f' ? '%%f' : directive));
    const zone = isTruthy(utc) ? () => ({ offset: 0, name: 'GMT' }) : zoneOf(surroundings.env);
    return strftime(format, zonedTime(BigInt(moment) * 1000n, zone));
  }),
  to_datetime: withSignature({ format: '%Y-%m-%d %H:%M:%S' }, (input, { format }) =>
    strptime(textOf(input), textOf(format, 'the format')),
  ),
};
