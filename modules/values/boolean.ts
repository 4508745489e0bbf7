import { numericValue } from './equality.ts';
import type { Value } from './value.ts';

const TRUE_WORDS = new Set(['y', 'yes', 'on', '1', 'true', 't']);
const FALSE_WORDS = new Set(['n', 'no', 'off', '0', 'false', 'f']);

/** A boolean as Ansible reads one in arguments, keywords and settings; `undefined` if it is none. */
export function readBoolean(value: Value): boolean | undefined {
  if (typeof value === 'string') {
    const word = value.trim().toLowerCase();
    return TRUE_WORDS.has(word) || (FALSE_WORDS.has(word) ? false : undefined);
  }
  const number = numericValue(value);
  return number === 1 || (number === 0 ? false : undefined);
}
