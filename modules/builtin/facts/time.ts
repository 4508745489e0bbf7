import { localOffset, timeAt } from '../../values/clock.ts';
import { strftime } from '../../values/strftime.ts';
import { preciseNow } from '../clock.ts';
import type { Facts } from './system-files.ts';

const FORMATS = {
  year: '%Y',
  month: '%m',
  weekday: '%A',
  weekday_number: '%w',
  weeknumber: '%W',
  day: '%d',
  hour: '%H',
  minute: '%M',
  second: '%S',
  date: '%Y-%m-%d',
  time: '%H:%M:%S',
  iso8601_basic: '%Y%m%dT%H%M%S%f',
  iso8601_basic_short: '%Y%m%dT%H%M%S',
  tz_offset: '%z',
};

export function timeFacts(): Facts {
  const now = preciseNow();
  const [local, utc] = [timeAt(now, localOffset(now / 1000)), timeAt(now)];
  const epoch = String(Math.floor(now / 1e6));
  const [winter = 0, summer = 0] = [0, 6]
    .map((month) => Date.UTC(local.fields.year, month))
    .sort((a, b) => localOffset(a) - localOffset(b));
  const isUtc = localOffset(winter) === 0 && localOffset(summer) === 0;
  const date_time = {
    ...Object.fromEntries(Object.entries(FORMATS).map(([name, format]) => [name, strftime(format, local)])),
    epoch,
    epoch_int: epoch,
    iso8601: strftime('%Y-%m-%dT%H:%M:%SZ', utc),
    iso8601_micro: strftime('%Y-%m-%dT%H:%M:%S.%fZ', utc),
    tz: isUtc ? 'UTC' : zoneName(now / 1000),
    tz_dst: isUtc ? 'UTC' : zoneName(summer),
  };
  return { date_time };
}

/** Each locale abbreviates only the zones that it is used in. */
function zoneName(milliseconds: number): string | undefined {
  let name: string | undefined;
  for (const locale of ['en-US', 'en-GB', 'en-AU', 'en-IN']) {
    name = new Date(milliseconds).toLocaleTimeString(locale, { timeZoneName: 'short' }).split(/\s/).at(-1);
    if (!/\d/.test(name ?? '')) break;
  }
  return name;
}
