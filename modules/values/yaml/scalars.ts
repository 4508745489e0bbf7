import { Bytes } from '../bytes.ts';
import { CalendarDate, DateTime } from '../datetime.ts';
import { Float, type Int, narrowInt, type Value } from '../value.ts';

// The types of YAML 1.1 (yaml.org/type), in the forms that Ansible's parser takes: `y` and `1e3` are text.
const WORDS = new Map<string, boolean | null>([
  ...['', '~', 'null', 'Null', 'NULL'].map((word): [string, null] => [word, null]),
  ...'yes Yes YES true True TRUE on On ON'.split(' ').map((word): [string, boolean] => [word, true]),
  ...'no No NO false False FALSE off Off OFF'.split(' ').map((word): [string, boolean] => [word, false]),
]);
const INT = /^[-+]?(?:0b[01_]+|0x[\da-fA-F_]+|0[0-7_]*|[1-9][\d_]*(?::[0-5]?\d)*)$/;
const FLOAT = /^(?:(?:[-+]?\d[\d_]*\.[\d_]*|\.\d[\d_]*)(?:[eE][-+]\d+)?|[-+]?\d[\d_]*(?::[0-5]?\d)+\.[\d_]*)$/;
const NOT_FINITE = /^(?:[-+]?\.(?:inf|Inf|INF)|\.(?:nan|NaN|NAN))$/;
const DATE = /^(\d{4})-(\d\d)-(\d\d)$/;
const TIMESTAMP =
  /^(\d{4})-(\d\d?)-(\d\d?)(?:[Tt]|[ \t]+)(\d\d?):(\d\d):(\d\d)(?:\.(\d*))?(?:[ \t]*(Z|([-+])(\d\d?)(?::(\d\d))?))?$/;

/** The value of an unquoted scalar. Text comes back as it is. */
export function resolvePlain(text: string, dates = true): Value {
  const word = WORDS.get(text);
  if (word !== undefined) return word;
  if (!/^[-+.\d]/.test(text)) return text;
  if (INT.test(text)) return readInt(text) ?? text;
  if (FLOAT.test(text) || NOT_FINITE.test(text)) return readFloat(text) ?? text;
  return (dates ? readTimestamp(text) : undefined) ?? text;
}

/** Whether a text, written without quotes, is read back as text. */
export function readsAsText(text: string): boolean {
  return (
    text !== '=' &&
    text !== '<<' &&
    ![INT, DATE, TIMESTAMP].some((form) => form.test(text)) &&
    resolvePlain(text) === text
  );
}

/** Readers for `!!int` and its like. Each gives `undefined` for text that is not of its type. */
export const SCALAR_TAGS: ReadonlyMap<string, (text: string) => Value | undefined> = new Map(
  Object.entries({
    '!!null': () => null,
    '!!bool': (text: string) => WORDS.get(text.toLowerCase()) ?? undefined,
    '!!int': (text: string) => (INT.test(text) ? readInt(text) : undefined),
    '!!float': readFloat,
    '!!timestamp': readTimestamp,
    '!!binary': (text: string) => new Bytes(Buffer.from(text, 'base64')),
  }),
);

function readInt(text: string): Int | undefined {
  const digits = text.replace(/^[-+]|_/g, '');
  if (digits === '0b' || digits === '0x') return undefined;
  const size = digits.includes(':')
    ? digits.split(':').reduce((sum, part) => sum * 60n + BigInt(part), 0n)
    : BigInt(digits.replace(/^0(?=\d)/, '0o'));
  return narrowInt(text.startsWith('-') ? -size : size);
}

function readFloat(text: string): Float | undefined {
  const digits = text.replace(/^[-+]|_/g, '').toLowerCase();
  if (digits === '.nan') return new Float(Number.NaN);
  const size = digits === '.inf' ? Infinity : digits.split(':').reduce((sum, part) => sum * 60 + Number(part), 0);
  return Number.isNaN(size) || digits === '' ? undefined : new Float(text.startsWith('-') ? -size : size);
}

function readTimestamp(text: string): CalendarDate | DateTime | undefined {
  const match = DATE.exec(text) ?? TIMESTAMP.exec(text);
  if (!match) return undefined;
  const [year = 0, month = 0, day = 0, hour, minute = 0, second = 0] = match.slice(1, 7).map(Number);
  const real = new Date(Date.UTC(year, month - 1, day)).getUTCMonth() === month - 1;
  if (!real || (hour ?? 0) > 23 || minute > 59 || second > 59) return undefined;
  if (hour === undefined) return new CalendarDate({ year, month, day });
  const [fraction = '', zone, sign, zoneHours = '0', zoneMinutes = '0'] = match.slice(7);
  const microsecond = Number(fraction.slice(0, 6).padEnd(6, '0'));
  const offset = zone ? (Number(zoneHours) * 60 + Number(zoneMinutes)) * (sign === '-' ? -1 : 1) : undefined;
  return new DateTime({ year, month, day, hour, minute, second, microsecond, offset });
}
