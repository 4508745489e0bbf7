import { describeError, InputError } from '../values/errors.ts';

/** An error that already names its path in the template. */
class LocatedError extends InputError {}

/** Runs `work`, and starts the message of a mistake that it finds with `path`, unless it has a deeper one. */
export function at<Result>(path: string, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof InputError) || error instanceof LocatedError) throw error;
    throw new LocatedError(`${path}: ${describeError(error)}`);
  }
}
