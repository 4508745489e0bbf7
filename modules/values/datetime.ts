import { TimeDelta } from './timedelta.ts';
import { PythonObject, type Value } from './value.ts';

export interface DateFields {
  readonly year: number;
  readonly month: number;
  readonly day: number;
}

export interface DateTimeFields extends DateFields {
  readonly hour: number;
  readonly minute: number;
  readonly second: number;
  readonly microsecond: number;
  /** Minutes east of UTC. Absent for a naive time. */
  readonly offset?: number | undefined;
  /** The abbreviation of a local time's zone. */
  readonly zoneName?: string | undefined;
}

/** Python's `datetime.date`. */
export class CalendarDate extends PythonObject {
  readonly typeName = 'date';

  constructor(readonly fields: DateFields) {
    super();
  }

  toString(): string {
    return isoDate(this.fields);
  }

  override repr(): string {
    return `datetime.date(${this.fields.year}, ${this.fields.month}, ${this.fields.day})`;
  }

  override equals(other: Value): boolean {
    return other instanceof CalendarDate && other.toString() === this.toString();
  }
}

/** Python's `datetime.datetime`. */
export class DateTime extends PythonObject {
  readonly typeName = 'datetime';

  constructor(readonly fields: DateTimeFields) {
    super();
  }

  isoformat(separator = 'T'): string {
    const { hour, minute, second, microsecond, offset } = this.fields;
    const fraction = microsecond ? `.${pad(microsecond, 6)}` : '';
    const zone = offset === undefined ? '' : zoneText(offset);
    return `${isoDate(this.fields)}${separator}${pad(hour)}:${pad(minute)}:${pad(second)}${fraction}${zone}`;
  }

  /** Microseconds since 1970, reading a naive time as UTC. */
  epochMicroseconds(): number {
    const { year, month, day, hour, minute, second, microsecond, offset = 0 } = this.fields;
    return Date.UTC(year, month - 1, day, hour, minute - offset, second) * 1000 + microsecond;
  }

  toString(): string {
    return this.isoformat(' ');
  }

  override repr(): string {
    const { year, month, day, hour, minute, second, microsecond, offset } = this.fields;
    const numbers = [year, month, day, hour, minute, second, microsecond].join(', ').replace(/(, 0){1,2}$/, '');
    const zone = offset ? `datetime.timezone(${new TimeDelta(BigInt(offset * 60e6)).repr()})` : 'datetime.timezone.utc';
    return `datetime.datetime(${numbers}${offset === undefined ? '' : `, tzinfo=${zone}`})`;
  }

  override serialize(): Value {
    return this.isoformat();
  }

  override equals(other: Value): boolean {
    if (!(other instanceof DateTime)) return false;
    const bothOrNeitherNaive = (other.fields.offset === undefined) === (this.fields.offset === undefined);
    return bothOrNeitherNaive && other.epochMicroseconds() === this.epochMicroseconds();
  }
}

function isoDate({ year, month, day }: DateFields): string {
  return `${pad(year, 4)}-${pad(month)}-${pad(day)}`;
}

function zoneText(offset: number): string {
  return `${offset < 0 ? '-' : '+'}${pad(Math.floor(Math.abs(offset) / 60))}:${pad(Math.abs(offset) % 60)}`;
}

function pad(value: number, width = 2): string {
  return String(value).padStart(width, '0');
}
