import { type CalendarDate, type DateFields, DateTime, type DateTimeFields } from './datetime.ts';
import { InputError } from './errors.ts';
import type { Zone } from './zone-rule.ts';

const DAY = 86_400_000;

/** The time at so many microseconds since 1970: naive and in UTC, or else at `offset` minutes east. */
export function timeAt(microseconds: number | bigint, offset?: number): DateTime {
  const total = BigInt(microseconds) + BigInt(offset ?? 0) * 60_000_000n;
  const microsecond = ((total % 1_000_000n) + 1_000_000n) % 1_000_000n;
  const date = new Date(Number((total - microsecond) / 1000n));
  const year = date.getUTCFullYear();
  if (!(year >= 1 && year <= 9999)) throw new InputError('date value out of range');
  const [hour, minute, second] = [date.getUTCHours(), date.getUTCMinutes(), date.getUTCSeconds()];
  const clock = { hour, minute, second, microsecond: Number(microsecond), offset };
  return new DateTime({ year, month: date.getUTCMonth() + 1, day: date.getUTCDate(), ...clock });
}

/** The naive local time at so many milliseconds since 1970. */
export function localTime(milliseconds: number, zone?: Zone): DateTime {
  return timeAt(Math.round((milliseconds + localOffset(milliseconds, zone) * 60_000) * 1000));
}

/** The time in a zone at so many microseconds since 1970, with its offset and abbreviation. */
export function zonedTime(microseconds: number | bigint, zone: Zone): DateTime {
  const { offset, name } = zone(Number(microseconds) / 1000);
  return new DateTime({ ...timeAt(microseconds, offset).fields, zoneName: name });
}

/** Minutes east of UTC at so many milliseconds since 1970, in a zone or else the process's. */
export function localOffset(milliseconds: number, zone?: Zone): number {
  return zone ? zone(milliseconds).offset : 0 - Math.round(new Date(milliseconds).getTimezoneOffset());
}

/** A time's fields, with midnight for a date. */
export function fieldsOf(time: DateTime | CalendarDate): DateTimeFields {
  return { hour: 0, minute: 0, second: 0, microsecond: 0, ...time.fields };
}

/** Microseconds since 1970, exact in every year, reading a naive time as UTC. */
export function microsecondsOf(time: DateTime | CalendarDate): bigint {
  const { hour, minute, second, microsecond, offset = 0 } = fieldsOf(time);
  const seconds = dayNumber(time.fields) * 86_400 + hour * 3600 + (minute - offset) * 60 + second;
  return BigInt(seconds) * 1_000_000n + BigInt(microsecond);
}

/** Python's `timestamp()`: seconds since 1970, reading a naive time as local. */
export function timestampOf(time: DateTime | CalendarDate, zone?: Zone): number {
  const seconds = Number(microsecondsOf(time)) / 1e6;
  if (fieldsOf(time).offset !== undefined) return seconds;
  return seconds - localOffset((seconds - localOffset(seconds * 1000, zone) * 60) * 1000, zone) * 60;
}

/** Days since 1970. A day past the month's end runs on into the next. */
export function dayNumber({ year, month, day }: DateFields): number {
  return new Date(0).setUTCFullYear(year, month - 1, day) / DAY;
}

/** Monday is 0. */
export function weekday(date: DateFields): number {
  return (((dayNumber(date) + 3) % 7) + 7) % 7;
}

/** The first of January is 1. */
export function dayOfYear(date: DateFields): number {
  return dayNumber(date) - dayNumber({ year: date.year, month: 1, day: 0 });
}

export function isoWeek(date: DateFields): { year: number; week: number } {
  const thursday = dayNumber(date) - weekday(date) + 3;
  const year = new Date(thursday * DAY).getUTCFullYear();
  return { year, week: Math.floor((thursday - dayNumber({ year, month: 1, day: 1 })) / 7) + 1 };
}

/** A time from fields that a user gave. */
export function checkedTime(fields: DateTimeFields): DateTime {
  const { year, month } = fields;
  const days = dayNumber({ year, month: month + 1, day: 1 }) - dayNumber({ year, month, day: 1 });
  const ranges = [
    ['year', 1, 9999],
    ['month', 1, 12],
    ['day', 1, days],
    ['hour', 0, 23],
    ['minute', 0, 59],
    ['second', 0, 59],
    ['microsecond', 0, 999_999],
  ] as const;
  for (const [name, least, most] of ranges) {
    const value = fields[name];
    if (value < least || value > most) throw new InputError(`${name} must be in ${least}..${most}, not ${value}`);
  }
  return new DateTime(fields);
}

/** Whole seconds since a time from `Date.now()`. */
export function secondsSince(start: number): number {
  return Math.floor((Date.now() - start) / 1000);
}

/** UTC in whole seconds, as Kubernetes writes a time. */
export function rfc3339(time = new Date()): string {
  return time.toISOString().replace(/\.\d+Z$/, 'Z');
}
