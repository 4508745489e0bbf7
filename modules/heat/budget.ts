import { InputError } from '../values/errors.ts';
import { isDict, type Value } from '../values/value.ts';

/** How much one evaluation may build, in characters. Every value counts as `VALUE_SIZE` more. */
const MAX_BUILT = 64_000_000;
export const VALUE_SIZE = 32;

/** Stops a small template from growing without end through nested functions. */
export class Budget {
  private left = MAX_BUILT;

  spend(size: number): void {
    this.left -= size;
    if (this.left < 0) throw new InputError(`the template builds more than the limit of ${MAX_BUILT} characters`);
  }

  spendOn(value: Value): void {
    this.spend(VALUE_SIZE + (typeof value === 'string' ? value.length : 0));
    if (isDict(value)) for (const key of value.keys()) this.spendOn(key);
    if (isDict(value) || Array.isArray(value)) for (const item of value.values()) this.spendOn(item);
  }

  /** `parts.join(delimiter)`, refused before it is built if it is too long. */
  join(parts: readonly string[], delimiter = ''): string {
    this.spend(parts.reduce((size, part) => size + part.length + delimiter.length, 0));
    return parts.join(delimiter);
  }
}
