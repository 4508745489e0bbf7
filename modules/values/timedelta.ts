import { InputError } from './errors.ts';
import { PythonObject, type Value } from './value.ts';

const SECOND = 1_000_000n;
const DAY = 86_400n * SECOND;

/** Python's `datetime.timedelta`. */
export class TimeDelta extends PythonObject {
  readonly typeName = 'timedelta';
  readonly days: number;
  readonly seconds: number;
  readonly microseconds: number;

  /** `total` is in microseconds. */
  constructor(readonly total: bigint) {
    super();
    const rest = ((total % DAY) + DAY) % DAY;
    this.days = Number((total - rest) / DAY);
    this.seconds = Number(rest / SECOND);
    this.microseconds = Number(rest % SECOND);
    if (Math.abs(this.days) > 999_999_999) throw new InputError('a timedelta must have at most 999999999 days');
  }

  toString(): string {
    const { days, seconds, microseconds } = this;
    const clock = new Date(seconds * 1000).toISOString().slice(11, 19).replace(/^0/, '');
    const fraction = microseconds ? `.${String(microseconds).padStart(6, '0')}` : '';
    return `${days ? `${days} day${Math.abs(days) === 1 ? '' : 's'}, ` : ''}${clock}${fraction}`;
  }

  override repr(): string {
    const { days, seconds, microseconds } = this;
    const parts = Object.entries({ days, seconds, microseconds }).filter(([, count]) => count !== 0);
    return `datetime.timedelta(${parts.map((part) => part.join('=')).join(', ') || 0})`;
  }

  override isTruthy(): boolean {
    return this.total !== 0n;
  }

  override equals(other: Value): boolean {
    return other instanceof TimeDelta && other.total === this.total;
  }
}
