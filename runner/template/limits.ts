import { InputError } from '../../modules/values/errors.ts';

/** The most items in a range, or in a list made by repeating or joining lists. */
const MAX_ITEMS = 5_000_000;
/** The most characters in a text that a template builds. */
const MAX_TEXT_LENGTH = 128 * 1024 * 1024;
/** The most bits in an integer that a template computes. */
const MAX_INTEGER_BITS = 1_000_000;
/** How deep statements and brackets may nest in one template. */
export const MAX_SYNTAX_DEPTH = 100;
/** How deep variables that use variables may nest. */
export const MAX_VARIABLE_DEPTH = 100;
/** How deep macros, recursive loops and includes may nest. */
export const MAX_CALL_DEPTH = 200;
/** The most loop rounds and calls in one template. */
export const MAX_STEPS = 3_000_000;
/** The most values in a list or dict that is used whole, counted at every depth. */
export const MAX_VALUES = 20_000_000;

export function checkItemCount(count: number): void {
  if (count > MAX_ITEMS) throw new InputError(`the result would have more than the limit of ${MAX_ITEMS} items`);
}

export function checkTextLength(length: number): void {
  if (length > MAX_TEXT_LENGTH) {
    throw new InputError(`the result would be longer than the limit of ${MAX_TEXT_LENGTH} characters`);
  }
}

export function checkIntegerBits(bits: number): void {
  if (bits > MAX_INTEGER_BITS) {
    throw new InputError(`the result would be an integer of more than the limit of ${MAX_INTEGER_BITS} bits`);
  }
}
