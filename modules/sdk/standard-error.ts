import type { Session } from './session.ts';

/** Where a program's prompts go while it runs, since a result comes too late for them. A host may replace `write`. */
export interface StandardError {
  write(text: string): void;
}

export function standardErrorOf(session: Session): StandardError {
  return session.lasting(openStandardError);
}

function openStandardError(): StandardError {
  return { write: (text) => process.stderr.write(text) };
}
