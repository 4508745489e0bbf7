import { InputError } from '../../../modules/values/errors.ts';
import type { Locate } from '../syntax/parse.ts';
import { attempt, type Pending } from './pending.ts';

/** Runs a part of a template, and gives the part's place to any error that has none yet. */
export function located<Result>(locate: Locate, offset: number, run: () => Pending<Result>): Pending<Result> {
  return attempt(run, (error) => {
    throw withPlace(error, locate, offset);
  });
}

export function withPlace(error: unknown, locate: Locate, offset: number): unknown {
  // JavaScript's own limits: the depth of the stack, and the size of a text, list or integer.
  const own = error instanceof RangeError ? new InputError(tooLarge(error.message)) : error;
  if (own instanceof InputError) own.place ??= locate(offset);
  return own;
}

function tooLarge(message: string): string {
  return message.includes('call stack')
    ? 'Recursive loop detected in template, or it nests too deeply.'
    : `A value in the template is too large: ${message}`;
}
