import { fieldsOf, microsecondsOf, timeAt } from '../../../modules/values/clock.ts';
import { CalendarDate, DateTime } from '../../../modules/values/datetime.ts';
import { numericValue } from '../../../modules/values/equality.ts';
import { InputError } from '../../../modules/values/errors.ts';
import { TimeDelta } from '../../../modules/values/timedelta.ts';
import { Float, type Value } from '../../../modules/values/value.ts';

/** Arithmetic on dates, times and their differences; nothing where Python has none. */
export function calculateTime(operator: string, left: Value, right: Value): Value | undefined {
  const gap = operator === '-' ? timeBetween(left, right) : undefined;
  if (gap !== undefined) return new TimeDelta(gap);
  if (right instanceof TimeDelta && (operator === '+' || operator === '-')) {
    const sign = operator === '+' ? 1n : -1n;
    if (left instanceof TimeDelta) return new TimeDelta(left.total + right.total);
    if (left instanceof DateTime) {
      const { offset, zoneName } = left.fields;
      return new DateTime({ ...timeAt(microsecondsOf(left) + sign * right.total, offset).fields, zoneName });
    }
    if (left instanceof CalendarDate) {
      return dateOf(timeAt(microsecondsOf(left) + sign * BigInt(right.days) * 86_400_000_000n));
    }
  }
  if (left instanceof TimeDelta)
    return operator === '+' ? calculateTime('+', right, left) : scale(operator, left, right);
  return right instanceof TimeDelta && operator === '*' ? scale(operator, right, left) : undefined;
}

/** Microseconds by which `left` exceeds `right`, if both are dates, both times or both differences. */
export function timeBetween(left: Value, right: Value): bigint | undefined {
  if (left instanceof TimeDelta && right instanceof TimeDelta) return left.total - right.total;
  if (!isTime(left) || !isTime(right) || left.typeName !== right.typeName) return undefined;
  if ((fieldsOf(left).offset === undefined) !== (fieldsOf(right).offset === undefined)) {
    throw new InputError("can't compare or subtract offset-naive and offset-aware datetimes");
  }
  return microsecondsOf(left) - microsecondsOf(right);
}

export function isTime(value: Value): value is DateTime | CalendarDate {
  return value instanceof DateTime || value instanceof CalendarDate;
}

export function dateOf({ fields: { year, month, day } }: DateTime | CalendarDate): CalendarDate {
  return new CalendarDate({ year, month, day });
}

function scale(operator: string, delta: TimeDelta, other: Value): Value | undefined {
  const isDelta = other instanceof TimeDelta;
  const [total, by] = [Number(delta.total), Number(isDelta ? other.total : numericValue(other))];
  const of = (microseconds: number): TimeDelta => new TimeDelta(BigInt(Math.round(microseconds)));
  if (Number.isNaN(by)) return undefined;
  if (operator === '*') return isDelta ? undefined : of(total * by);
  if (by === 0) throw new InputError('division by zero');
  if (operator === '/') return isDelta ? new Float(total / by) : of(total / by);
  if (operator === '//') return isDelta ? Math.floor(total / by) : of(Math.floor(total / by));
  return operator === '%' && isDelta ? of(total - Math.floor(total / by) * by) : undefined;
}
