import { localOffset, timeAt, zoneOf } from '../../../modules/values/clock.ts';
import { InputError } from '../../../modules/values/errors.ts';
import { strftime } from '../../../modules/values/strftime.ts';
import { strptime } from '../../../modules/values/strptime.ts';
import { str } from '../../../modules/values/text.ts';
import { isTruthy } from '../../../modules/values/value.ts';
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
    if (isTruthy(utc)) return strftime(format, timeAt(BigInt(moment) * 1000n, 0), 'GMT');
    const zone = zoneOf(surroundings.env);
    const name = format.includes('%Z') ? zoneName(moment, zone) : undefined;
    return strftime(format, timeAt(BigInt(moment) * 1000n, localOffset(moment, zone)), name);
  }),
  to_datetime: withSignature({ format: '%Y-%m-%d %H:%M:%S' }, (input, { format }) =>
    strptime(textOf(input), textOf(format, 'the format')),
  ),
};

/** Each kind of English knows the abbreviations of its own part of the world. */
function zoneName(moment: number, timeZone: string | undefined): string | undefined {
  const names = ['en-US', 'en-GB', 'en-AU', 'en-IN', 'en-ZA'].map(
    (locale) =>
      new Intl.DateTimeFormat(locale, { timeZone, timeZoneName: 'short' }).formatToParts(moment).at(-1)?.value ?? '',
  );
  return names.find((name) => /^[A-Z]+$/.test(name));
}
