import { dayOfYear, fieldsOf, isoWeek, timestampOf, weekday } from './clock.ts';
import { type CalendarDate, DateTime, type DateTimeFields } from './datetime.ts';
import type { Zone } from './zone-rule.ts';

export const MONTHS = 'January February March April May June July August September October November December'.split(
  ' ',
);
export const WEEKDAYS = 'Monday Tuesday Wednesday Thursday Friday Saturday Sunday'.split(' ');

/** The directives that stand for several others, in the C locale. */
export const COMPOSITES: Readonly<Record<string, string>> = {
  c: '%a %b %e %H:%M:%S %Y',
  D: '%m/%d/%y',
  F: '%Y-%m-%d',
  r: '%I:%M:%S %p',
  R: '%H:%M',
  T: '%H:%M:%S',
  x: '%m/%d/%y',
  X: '%H:%M:%S',
};

/** Python's `strftime` on Linux, in the C locale. `%s` reads a naive time in `zone`. */
export function strftime(format: string, time: DateTime | CalendarDate, zone?: Zone): string {
  const fields = fieldsOf(time);
  return format.replace(/%([-_0^]*)(\d{0,3})[EO]?(:z|.)/gs, (whole, flags: string, width: string, code: string) => {
    const composite = COMPOSITES[code];
    const part = composite ? strftime(composite, time) : DIRECTIVES[code]?.(fields, zone);
    if (part === undefined) return whole;
    const [text, least, usual] = typeof part === 'string' ? [part, 0, ' '] : [String(part[0]), part[1], part[2] ?? '0'];
    const fill = flags.includes('_') ? ' ' : flags.includes('0') ? '0' : usual;
    const padded = flags.includes('-')
      ? text.padStart(Number(width))
      : text.padStart(Math.max(Number(width), least), fill);
    return flags.includes('^') ? padded.toUpperCase() : padded;
  });
}

/** Text, or a number with its width and what it is padded with. */
type Directive = (time: DateTimeFields, zone?: Zone) => string | undefined | [number, number, string?];

const shortMonth: Directive = ({ month }) => MONTHS[month - 1]?.slice(0, 3);

const DIRECTIVES: Readonly<Record<string, Directive>> = {
  a: (time) => WEEKDAYS[weekday(time)]?.slice(0, 3),
  A: (time) => WEEKDAYS[weekday(time)],
  b: shortMonth,
  h: shortMonth,
  B: ({ month }) => MONTHS[month - 1],
  C: ({ year }) => [Math.floor(year / 100), 2],
  d: ({ day }) => [day, 2],
  e: ({ day }) => [day, 2, ' '],
  f: ({ microsecond }) => [microsecond, 6],
  g: (time) => [isoWeek(time).year % 100, 2],
  G: (time) => [isoWeek(time).year, 4],
  H: ({ hour }) => [hour, 2],
  I: ({ hour }) => [hour % 12 || 12, 2],
  j: (time) => [dayOfYear(time), 3],
  k: ({ hour }) => [hour, 2, ' '],
  l: ({ hour }) => [hour % 12 || 12, 2, ' '],
  m: ({ month }) => [month, 2],
  M: ({ minute }) => [minute, 2],
  n: () => '\n',
  p: ({ hour }) => (hour < 12 ? 'AM' : 'PM'),
  P: ({ hour }) => (hour < 12 ? 'am' : 'pm'),
  s: (time, zone) => [Math.floor(timestampOf(new DateTime(time), zone)), 1],
  S: ({ second }) => [second, 2],
  t: () => '\t',
  u: (time) => [weekday(time) + 1, 1],
  U: (time) => [Math.floor((dayOfYear(time) + 6 - ((weekday(time) + 1) % 7)) / 7), 2],
  V: (time) => [isoWeek(time).week, 2],
  w: (time) => [(weekday(time) + 1) % 7, 1],
  W: (time) => [Math.floor((dayOfYear(time) + 6 - weekday(time)) / 7), 2],
  y: ({ year }) => [year % 100, 2],
  Y: ({ year }) => [year, 4],
  z: (time) => offsetText(time).replace(':', ''),
  ':z': offsetText,
  Z: (time) => (time.offset === undefined ? '' : (time.zoneName ?? `UTC${time.offset ? offsetText(time) : ''}`)),
  '%': () => '%',
};

function offsetText(time: DateTimeFields): string {
  return time.offset === undefined ? '' : new DateTime(time).isoformat().slice(-6);
}
