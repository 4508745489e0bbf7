import { ApiError, ConnectionError } from './errors.ts';

export interface Tries {
  /** Counts from 0. */
  readonly attempt: number;
  readonly stalls: number;
  readonly elapsedMs: number;
  /** The server has answered before, so it is likely to come back. */
  readonly reached: boolean;
}

const MAX_RETRIES = 8;
const MAX_RETRIES_UNREACHED = 4;
const MAX_STALLS = 2;
const MAX_ELAPSED_MS = 120_000;
const PASSING_STATUSES = new Set([408, 429, 500, 502, 503, 504]);
const NEVER_SENT = new Set(['ECONNREFUSED', 'EHOSTUNREACH', 'ENETUNREACH', 'EAI_AGAIN']);
const CUT_OFF = new Set(['ECONNRESET', 'ECONNABORTED', 'EPIPE', 'ETIMEDOUT', 'ESTALLED', 'ECUTSHORT']);
// The server answers 500 to some mistakes in a definition.
const MISTAKE =
  /failed to (?:create typed patch|convert new) object|does not contain declared merge key|unknown patch type/;

// A controller gives each namespace this account a moment after it is made.
const NEW_NAMESPACE = /serviceaccount "default" not found/;

/** How long to wait before the next try, or nothing if there is to be none. */
export function retryDelay(failure: ApiError | ConnectionError, tries: Tries): number | undefined {
  if (tries.attempt >= MAX_RETRIES || tries.stalls > MAX_STALLS || !isPassing(failure, tries)) return undefined;
  const asked = failure instanceof ApiError ? (failure.retryAfterSeconds ?? 0) * 1000 : 0;
  const delay = asked + backoff(asked > 0 ? 0 : tries.attempt);
  return tries.elapsedMs + delay > MAX_ELAPSED_MS ? undefined : delay;
}

/** Doubles from 50 ms to 3 s, with jitter so that rivals do not keep meeting. */
export function backoff(attempt: number): number {
  return Math.min(50 * 2 ** attempt, 3000) * (0.75 + Math.random() / 2);
}

export function mayHaveLanded(failure: ApiError | ConnectionError): boolean {
  return failure instanceof ApiError ? failure.status >= 500 : CUT_OFF.has(failure.code ?? '');
}

/** Whether a failure may pass by itself, for a caller with more patience than one request has. */
export function isOutage(error: unknown): boolean {
  if (error instanceof ApiError) return PASSING_STATUSES.has(error.status);
  return error instanceof ConnectionError;
}

function isPassing(failure: ApiError | ConnectionError, { attempt, reached }: Tries): boolean {
  if (NEW_NAMESPACE.test(failure.message)) return true;
  if (failure instanceof ApiError) return PASSING_STATUSES.has(failure.status) && !MISTAKE.test(failure.message);
  const code = failure.code ?? '';
  return CUT_OFF.has(code) || (NEVER_SENT.has(code) && (reached || attempt < MAX_RETRIES_UNREACHED));
}
