import { localTime } from '../values/clock.ts';

/** Microseconds since 1970. */
export function preciseNow(): number {
  return Math.round((performance.timeOrigin + performance.now()) * 1000);
}

/** As Python prints `datetime.now()`. */
export function localTimestamp(microseconds: number): string {
  return localTime(microseconds / 1000).toString();
}
