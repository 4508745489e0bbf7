import { describePlace, type Place } from './place.ts';

/** What a name was meant to stand for, where nothing has that name. */
export interface Missing {
  readonly kind: 'role' | 'playbook' | 'module' | 'filter' | 'test' | 'lookup';
  readonly name: string;
  /** Something has a name that is close to it. */
  readonly isNearMiss?: boolean;
  /** Whether installing something may bring it, where that is known. */
  readonly remedy?: 'install' | 'none' | undefined;
}

/** A mistake in a user's input. `message` is the cause alone; whoever reports it adds the place. */
export class InputError extends Error {
  constructor(
    message: string,
    public place?: Place,
    readonly missing?: Missing,
  ) {
    super(message);
  }
}

/** The message of anything thrown. */
export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The message, after its place if it has one. It never quotes the source, which may hold secrets. */
export function describeError(error: unknown): string {
  const place = error instanceof InputError ? error.place : undefined;
  return place ? `${describePlace(place)}: ${messageOf(error)}` : messageOf(error);
}

/** The answer, or nothing if asking throws. */
export function attempt<Result>(ask: () => Result): Result | undefined {
  try {
    return ask();
  } catch {
    return undefined;
  }
}
