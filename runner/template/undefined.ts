import { InputError } from '../../modules/values/errors.ts';
import type { Place } from '../../modules/values/place.ts';
import { repr } from '../../modules/values/text.ts';
import { PythonObject, typeName, type Value } from '../../modules/values/value.ts';

/** A template used something that is not defined. Thrown inside a filter, it makes the filter's result `Undefined`. */
export class UndefinedError extends InputError {}

/** What a missing variable, key or attribute gives. It may be passed on, defaulted and tested; any other use fails. */
export class Undefined extends PythonObject {
  readonly typeName = 'UndefinedMarker';

  constructor(
    readonly message: string,
    public place?: Place,
  ) {
    super();
  }

  fail(): never {
    throw new UndefinedError(this.message, this.place);
  }

  toString(): string {
    return this.fail();
  }

  override isTruthy(): boolean {
    return this.fail();
  }

  override equals(): boolean {
    return this.fail();
  }
}

class Omit extends PythonObject {
  readonly typeName = '_OmitType';

  toString(): string {
    return '<<Omit>>';
  }
}

/** The value of `omit`. */
export const OMIT: PythonObject = new Omit();

class Blank extends PythonObject {
  readonly typeName = 'Undefined';

  toString(): string {
    return '';
  }

  override repr(): string {
    return 'Undefined';
  }

  override isTruthy(): boolean {
    return false;
  }
}

/** What `a if b` gives when `b` is false. It prints as nothing. */
export const BLANK: PythonObject = new Blank();

/** For a `catch`: the `Undefined` that an `UndefinedError` stands for. Any other error is thrown on. */
export function toUndefined(error: unknown): Undefined {
  if (error instanceof UndefinedError) return new Undefined(error.message, error.place);
  throw error;
}

/** The value, unless it is undefined. */
export function defined(value: Value): Value {
  return value instanceof Undefined ? value.fail() : value;
}

export function missingMember(owner: Value, key: Value): Undefined {
  return new Undefined(`object of type '${typeName(owner)}' has no attribute ${repr(key)}`);
}
