import { DateTime } from '../values/datetime.ts';

/** Microseconds since 1970. */
export function preciseNow(): number {
  return Math.round((performance.timeOrigin + performance.now()) * 1000);
}

/** As Python prints `datetime.now()`. */
export function localTimestamp(microseconds: number): string {
  const date = new Date(microseconds / 1000);
  return new DateTime({
    year: date.getFullYear(),
    month: date.getMonth() + 1,
    day: date.getDate(),
    hour: date.getHours(),
    minute: date.getMinutes(),
    second: date.getSeconds(),
    microsecond: microseconds % 1e6,
  }).toString();
}

/** Whole seconds since a time from `Date.now()`. */
export function secondsSince(start: number): number {
  return Math.floor((Date.now() - start) / 1000);
}
