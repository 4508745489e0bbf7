import {
  checkedTime,
  dayNumber,
  dayOfYear,
  fieldsOf,
  isoWeek,
  localTime,
  timeAt,
  timestampOf,
  weekday,
  zonedTime,
} from '../../../modules/values/clock.ts';
import { type CalendarDate, DateTime } from '../../../modules/values/datetime.ts';
import { InputError } from '../../../modules/values/errors.ts';
import { strftime } from '../../../modules/values/strftime.ts';
import { strptime } from '../../../modules/values/strptime.ts';
import { TimeDelta } from '../../../modules/values/timedelta.ts';
import { Float } from '../../../modules/values/value.ts';
import { resolvePlain } from '../../../modules/values/yaml/scalars.ts';
import { zoneOf } from '../../../modules/values/zone.ts';
import { Callable, Holder } from '../objects/object.ts';
import { realNumber } from '../operators/numbers.ts';
import { integer } from '../operators/sequence.ts';
import { dateOf, isTime } from '../operators/time.ts';
import { bind, REQUIRED } from '../signature.ts';
import { namedTuple } from './data.ts';
import { type Methods, method, text } from './method.ts';

// The proleptic Gregorian ordinal of 1 January 1970.
const EPOCH_ORDINAL = 719_163;

/** How many characters of `HH:MM:SS.ffffff` each `timespec` keeps. */
const TIME_SPECS = new Map(Object.entries({ hours: 2, minutes: 5, seconds: 8, milliseconds: 12, microseconds: 15 }));

export const DATE_METHODS: Methods<CalendarDate | DateTime> = {
  strftime: method({ format: REQUIRED }, (self, { format }, _, env) => strftime(text(format), self, zoneOf(env))),
  today: method({}, (self, _args, _values, env) => {
    const now = localTime(Date.now(), zoneOf(env));
    return self instanceof DateTime ? now : dateOf(now);
  }),
  isoformat: method({}, (self) => self.toString()),
  ctime: method({}, (self) => strftime('%c', self)),
  weekday: method({}, (self) => weekday(self.fields)),
  isoweekday: method({}, (self) => weekday(self.fields) + 1),
  isocalendar: method({}, (self) => namedTuple({ ...isoWeek(self.fields), weekday: weekday(self.fields) + 1 })),
  timetuple: method({}, (self) => {
    const { year, month, day, hour, minute, second } = fieldsOf(self);
    const clock = { tm_hour: hour, tm_min: minute, tm_sec: second };
    const days = { tm_wday: weekday(self.fields), tm_yday: dayOfYear(self.fields) };
    return namedTuple({ tm_year: year, tm_mon: month, tm_mday: day, ...clock, ...days, tm_isdst: -1 });
  }),
  toordinal: method({}, (self) => dayNumber(self.fields) + EPOCH_ORDINAL),
  replace(self, args, named) {
    const { year, month, day, hour, minute, second, microsecond, offset, zoneName } = fieldsOf(self);
    const given = bind({ year, month, day, hour, minute, second, microsecond, tzinfo: true }, args, named);
    if (given.tzinfo !== true && given.tzinfo !== null) throw new InputError('tzinfo can only be replaced by None');
    const date = { year: integer(given.year), month: integer(given.month), day: integer(given.day) };
    const clock = { hour: integer(given.hour), minute: integer(given.minute), second: integer(given.second) };
    const rest = { microsecond: integer(given.microsecond), offset: given.tzinfo ? offset : undefined, zoneName };
    const time = checkedTime({ ...date, ...clock, ...rest });
    return self instanceof DateTime ? time : dateOf(time);
  },
};

export const DATETIME_METHODS: Methods<DateTime> = {
  ...DATE_METHODS,
  isoformat: method({ sep: 'T', timespec: 'auto' }, (self, { sep, timespec }) => {
    if (timespec === 'auto') return self.isoformat(text(sep));
    const length = TIME_SPECS.get(text(timespec));
    if (!length) throw new InputError('Unknown timespec value');
    return strftime('%F', self) + text(sep) + strftime('%T.%f', self).slice(0, length) + strftime('%:z', self);
  }),
  time: method({}, ({ fields: { hour, minute, second, microsecond }, fields }) => {
    const time = new DateTime({ ...fields, year: 1900, month: 1, day: 1, offset: undefined });
    const clock = time.isoformat().slice('YYYY-MM-DDT'.length);
    const format = new Callable((args, named) => strftime(text(bind({ format: REQUIRED }, args, named).format), time));
    const methods = { strftime: format, isoformat: new Callable(() => clock) };
    const attributes = new Map(Object.entries({ hour, minute, second, microsecond, ...methods }));
    return new Holder(
      'time',
      (name) => attributes.get(name),
      () => clock,
    );
  }),
  fromisoformat: method({ text: REQUIRED }, (_, args) => {
    const time = resolvePlain(text(args.text), true);
    if (isTime(time)) return new DateTime(fieldsOf(time));
    throw new InputError('Invalid isoformat string');
  }),
  date: method({}, dateOf),
  timestamp: method({}, (self, _args, _values, env) => new Float(timestampOf(self, zoneOf(env)))),
  utcoffset: method({}, ({ fields: { offset } }) =>
    offset === undefined ? null : new TimeDelta(BigInt(offset * 60e6)),
  ),
  tzname: method({}, (self) => strftime('%Z', self) || null),
  astimezone: method({}, (self, _args, _values, env) => {
    const zone = zoneOf(env);
    const whole = new DateTime({ ...self.fields, microsecond: 0 });
    return zonedTime(BigInt(timestampOf(whole, zone)) * 1_000_000n + BigInt(self.fields.microsecond), zone);
  }),
  now: method({}, (_self, _args, _values, env) => localTime(Date.now(), zoneOf(env))),
  utcnow: method({}, () => timeAt(Date.now() * 1000)),
  fromtimestamp: method({ timestamp: REQUIRED }, (_self, { timestamp }, _values, env) =>
    localTime(Number(realNumber(timestamp)) * 1000, zoneOf(env)),
  ),
  utcfromtimestamp: method({ timestamp: REQUIRED }, (_, { timestamp }) =>
    timeAt(Math.round(Number(realNumber(timestamp)) * 1e6)),
  ),
  strptime: method({ text: REQUIRED, format: REQUIRED }, (_, args) => strptime(text(args.text), text(args.format))),
};

export const TIMEDELTA_METHODS: Methods<TimeDelta> = {
  total_seconds: method({}, (self) => new Float(Number(self.total) / 1e6)),
};
