import { checkedTime, dayNumber, timeAt, weekday } from './clock.ts';
import type { DateFields, DateTime } from './datetime.ts';
import { InputError } from './errors.ts';
import { COMPOSITES, MONTHS, WEEKDAYS } from './strftime.ts';
import { repr } from './text.ts';

const DAY = '3[01]|[12]\\d|0[1-9]|[1-9]| [1-9]';
const HOUR = '2[0-3]|[01]\\d|\\d| \\d';
const TWELVE = '1[0-2]|0[1-9]|[1-9]| [1-9]';
const WEEK = '5[0-3]|[0-4]\\d|\\d';
const short = (names: readonly string[]): string => names.map((name) => name.slice(0, 3)).join('|');

const PATTERNS: Readonly<Record<string, string>> = {
  a: short(WEEKDAYS),
  A: WEEKDAYS.join('|'),
  b: short(MONTHS),
  B: MONTHS.join('|'),
  d: DAY,
  f: '\\d{1,6}',
  G: '\\d{4}',
  H: HOUR,
  I: TWELVE,
  j: '36[0-6]|3[0-5]\\d|[12]\\d\\d|0[1-9]\\d|00[1-9]|[1-9]\\d|0[1-9]|[1-9]',
  m: '1[0-2]|0[1-9]|[1-9]',
  M: '[0-5]\\d|\\d',
  p: 'am|pm',
  S: '6[01]|[0-5]\\d|\\d',
  u: '[1-7]',
  U: WEEK,
  V: WEEK,
  w: '[0-6]',
  W: WEEK,
  y: '\\d\\d',
  Y: '\\d{4}',
  z: '[+-]\\d\\d:?[0-5]\\d(?::?00)?|Z',
  Z: 'utc|gmt',
};
const SYNONYMS: Readonly<Record<string, string>> = { e: 'd', h: 'b', k: 'H', l: 'I', P: 'p' };

type Parts = Readonly<Record<string, string | undefined>>;

/** Python's `datetime.strptime`, in the C locale. */
export function strptime(text: string, format: string): DateTime {
  const match = compile(format).exec(text);
  if (!match) throw new InputError(`time data ${repr(text)} does not match format ${repr(format)}`);
  if (match[0] !== text) throw new InputError(`unconverted data remains: ${text.slice(match[0].length)}`);
  const parts: Parts = match.groups ?? {};
  const { H = '0', I, p, M = '0', S = '0', f = '', z } = parts;
  const hour = I ? (Number(I) % 12) + (p?.toLowerCase() === 'pm' ? 12 : 0) : Number(H);
  const clock = { hour, minute: Number(M), second: Number(S), microsecond: Number(f.padEnd(6, '0')) };
  return checkedTime({ ...readDate(parts), ...clock, offset: z === undefined ? z : readOffset(z) });
}

function compile(format: string): RegExp {
  const seen = new Set<string>();
  const expanded = format.replace(/%(.)/gs, (whole, code: string) => COMPOSITES[code] ?? whole);
  const source = expanded.replace(/%[-_0^]?(.?)|\s+|[^\w]/gs, (whole, given: string | undefined) => {
    if (given === undefined) return whole.trim() === '' ? '\\s+' : whole.replace(/[ -~]/, '\\$&');
    if (given === '%') return '%';
    const code = SYNONYMS[given] ?? given;
    const pattern = PATTERNS[code];
    if (!pattern || seen.has(code)) throw new InputError(`'${given}' is a bad directive in format ${repr(format)}`);
    seen.add(code);
    return `(?<${code}>${pattern})`;
  });
  return new RegExp(`^${source}`, 'i');
}

function readDate(parts: Parts): DateFields {
  const { Y, y, G, m = '1', b, B, d = '1' } = parts;
  const year = y ? Number(y) + (Number(y) <= 68 ? 2000 : 1900) : Number(Y ?? G ?? 1900);
  const ordinal = parts.j ? Number(parts.j) : dayFromWeek(year, parts);
  if (ordinal !== undefined)
    return timeAt(BigInt(dayNumber({ year, month: 1, day: ordinal })) * 86_400_000_000n).fields;
  const name = b ?? B;
  return { year, month: name ? position(MONTHS, name) + 1 : Number(m), day: Number(d) };
}

function dayFromWeek(year: number, { a, A, u, w, U, V, W }: Parts): number | undefined {
  const [name, number] = [a ?? A, u ?? w];
  const day = name ? position(WEEKDAYS, name) : number ? (Number(number) + 6) % 7 : undefined;
  if (day === undefined) return undefined;
  if (V) return Number(V) * 7 + day - weekday({ year, month: 1, day: 4 }) - 3;
  if (!U && !W) return undefined;
  const shift = U ? 1 : 0;
  const [week, first, inWeek] = [Number(U ?? W), (weekday({ year, month: 1, day: 1 }) + shift) % 7, (day + shift) % 7];
  return 1 + inWeek + (week === 0 ? -first : ((7 - first) % 7) + 7 * (week - 1));
}

function readOffset(text: string): number {
  const digits = text.replaceAll(':', '');
  const minutes = Number(digits.slice(1, 3)) * 60 + Number(digits.slice(3, 5));
  return text.startsWith('-') ? 0 - minutes : minutes;
}

function position(names: readonly string[], name: string): number {
  return names.findIndex((known) => known.toLowerCase().startsWith(name.toLowerCase()));
}
