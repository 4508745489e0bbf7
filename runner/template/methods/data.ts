import { fieldsOf } from '../../../modules/values/clock.ts';
import { CalendarDate, DateTime } from '../../../modules/values/datetime.ts';
import { strftime } from '../../../modules/values/strftime.ts';
import { TimeDelta } from '../../../modules/values/timedelta.ts';
import { Float, isInt, Tuple, type Value } from '../../../modules/values/value.ts';
import { Holder, RuntimeObject } from '../objects/object.ts';

/** A tuple whose items also have names, as `groupby` and `isocalendar` give. */
class NamedTuple extends Tuple {
  names: readonly string[] = [];
}

export function namedTuple(items: Readonly<Record<string, Value>>): NamedTuple {
  return Object.assign(NamedTuple.from(Object.values(items)), { names: Object.keys(items) });
}

/** An attribute that is not a method. */
export function attributeOfData(owner: Value, name: string): Value | undefined {
  if (owner instanceof RuntimeObject) return owner.attribute(name);
  if (owner instanceof NamedTuple) return owner[owner.names.indexOf(name)];
  const attributes = attributesOf(owner);
  return attributes && Object.hasOwn(attributes, name) ? attributes[name] : undefined;
}

function attributesOf(owner: Value): Readonly<Record<string, Value>> | undefined {
  if (isInt(owner)) return { real: owner, imag: 0, numerator: owner, denominator: 1 };
  if (owner instanceof Float) return { real: owner, imag: new Float(0) };
  if (owner instanceof CalendarDate) return { ...owner.fields };
  if (owner instanceof TimeDelta) return { days: owner.days, seconds: owner.seconds, microseconds: owner.microseconds };
  if (!(owner instanceof DateTime)) return undefined;
  const { offset, zoneName: _, ...fields } = fieldsOf(owner);
  const zone = (): string => strftime('%Z', owner);
  return { ...fields, tzinfo: offset === undefined ? null : new Holder('timezone', () => undefined, zone) };
}
