import { STATUS_CODES } from 'node:http';
import { ModuleFailure } from '../../sdk/module.ts';
import type { JsonObject } from '../../values/json.ts';
import { textAt } from '../model/object.ts';

/** The API server refused a request. */
export class ApiError extends ModuleFailure {
  /** Kubernetes's word for the cause, such as `AlreadyExists`. */
  readonly reason: string;
  /** An earlier try of this request may have been carried out, though its answer was lost. */
  repeated = false;

  constructor(
    what: string,
    readonly status: number,
    /** The server's Status object. */
    readonly body: JsonObject,
    readonly retryAfterSeconds?: number,
  ) {
    const phrase = STATUS_CODES[status] ?? 'Error';
    const reason = textAt(body, 'reason') ?? phrase;
    super(`${what}: ${textAt(body, 'message') ?? phrase} (${status} ${reason})`, { status, reason: phrase });
    this.reason = reason;
  }
}

/** No whole answer came. */
export class ConnectionError extends Error {
  constructor(
    message: string,
    readonly code: string | undefined,
  ) {
    super(message);
  }
}

/** The cluster has no such kind. */
export class UnknownKindError extends Error {}

export function hasStatus(error: unknown, ...statuses: number[]): error is ApiError {
  return error instanceof ApiError && statuses.includes(error.status);
}

/** For `.catch()`: gives nothing in place of a refusal with one of these statuses. */
export function ignoreStatus(...statuses: number[]): (error: unknown) => undefined {
  return (error) => {
    if (!hasStatus(error, ...statuses)) throw error;
  };
}
