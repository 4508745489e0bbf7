import type { ModuleContext } from '../../sdk/module.ts';
import { timeAt, zonedTime } from '../../values/clock.ts';
import { strftime } from '../../values/strftime.ts';
import { zoneOf } from '../../values/zone.ts';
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
  tz: '%Z',
  tz_offset: '%z',
};

export function timeFacts({ env }: ModuleContext): Facts {
  const [now, zone] = [preciseNow(), zoneOf(env)];
  const [local, utc] = [zonedTime(now, zone), timeAt(now)];
  const epoch = String(Math.floor(now / 1e6));
  const [january, july] = [zone(Date.UTC(local.fields.year, 0)), zone(Date.UTC(local.fields.year, 6))];
  const date_time = {
    ...Object.fromEntries(Object.entries(FORMATS).map(([name, format]) => [name, strftime(format, local)])),
    epoch,
    epoch_int: epoch,
    iso8601: strftime('%Y-%m-%dT%H:%M:%SZ', utc),
    iso8601_micro: strftime('%Y-%m-%dT%H:%M:%S.%fZ', utc),
    tz_dst: (january.offset > july.offset ? january : july).name,
  };
  return { date_time };
}
