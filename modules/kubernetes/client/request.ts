import type { IncomingMessage } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { errorCode } from '../../sdk/files/status.ts';
import type { ModuleContext } from '../../sdk/module.ts';
import { messageOf } from '../../values/errors.ts';
import { isJsonObject, type Json, type JsonObject } from '../../values/json.ts';
import { stringifyJson } from '../../values/json-dump.ts';
import { parseJson } from '../../values/json-parse.ts';
import { textAt } from '../model/object.ts';
import { redactMessage } from '../model/redact.ts';
import { requireWellFormed } from '../model/well-formed.ts';
import { ApiError, ConnectionError, hasStatus } from './errors.ts';
import { followRedirects, isRedirect } from './redirect.ts';
import { mayHaveLanded, retryDelay } from './retry.ts';
import type { Exchange, Transport } from './transport.ts';
import { warningsOf } from './warnings.ts';

export type Query = Readonly<Record<string, string | number | boolean | readonly string[] | undefined>>;

export interface ApiRequest {
  readonly method?: 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';
  readonly path: string;
  readonly query?: Query | undefined;
  readonly body?: Json | undefined;
  /** The object that a write is to alter. The server may quote it. */
  readonly before?: Json | undefined;
  readonly contentType?: string | undefined;
  readonly accept?: string | undefined;
  /** How an error starts, such as `Failed to read the log of Pod shop/web`. */
  readonly what?: string | undefined;
  /** `false` for one try only. */
  readonly retry?: boolean | undefined;
  /** The longest silence, or 0 for no limit. */
  readonly stallMs?: number | undefined;
  /** Replaces the task's signal. */
  readonly signal?: AbortSignal | undefined;
}

// A write may wait 30 s for an admission webhook.
const [READ_STALL_MS, WRITE_STALL_MS] = [10_000, 35_000];
// Node's codes for a server's certificate that does not pass. Playbooks look for OpenSSL's words.
const UNTRUSTED = /^CERT_|SELF_SIGNED_CERT|^UNABLE_TO_(?:GET_ISSUER|VERIFY)|CERT_ALTNAME/;

/** Sends a request until `read` has its answer or the retries run out. In check mode every write is a dry run. */
export async function perform<Answer>(
  transport: Transport,
  request: ApiRequest,
  context: ModuleContext,
  read: (response: IncomingMessage) => Answer | Promise<Answer>,
): Promise<Answer> {
  const exchange = prepare(request, context);
  const { what = `Failed to ${exchange.method} ${request.path}` } = request;
  const started = Date.now();
  let [repeated, renewed, stalls] = [false, false, 0];
  for (let attempt = 0; ; attempt++) {
    const options = await transport.socketOptions(exchange.signal);
    let failure: ApiError | ConnectionError;
    try {
      const patient = { ...exchange, stallMs: exchange.stallMs * (stalls + 1) };
      let response = await transport.send(patient, options);
      if (isRedirect(response)) response = await followRedirects(transport, patient, response, context.env);
      for (const warning of warningsOf(response)) context.warn(withoutSecrets(warning, request));
      if ((response.statusCode ?? 0) < 300) return await read(response);
      failure = await readRefusal(what, request, response);
      failure.repeated = repeated;
    } catch (error) {
      const code = errorCode(error) || undefined;
      const cause = `${messageOf(error)}${code && !messageOf(error).includes(code) ? ` (${code})` : ''}`;
      const stage = UNTRUSTED.test(code ?? '') ? 'certificate verify failed: ' : '';
      const message = `${what}: the connection to ${transport.connection.server} failed: ${stage}${cause}`;
      failure = new ConnectionError(message, code);
      if (code === 'ESTALLED') stalls++;
    }
    if (hasStatus(failure, 401) && !renewed && transport.credentials.renew()) {
      renewed = true;
      continue;
    }
    const delay = retryDelay(failure, { attempt, stalls, elapsedMs: Date.now() - started, reached: transport.reached });
    if (delay === undefined || request.retry === false || exchange.signal.aborted) throw failure;
    repeated ||= mayHaveLanded(failure);
    if (delay > 500) context.progress?.(`${failure.message}; trying again`);
    await sleep(delay, undefined, { signal: exchange.signal });
  }
}

export function readText(response: IncomingMessage): Promise<string> {
  // Events cost much less than `stream/consumers` does, and this runs for every object.
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    response.on('data', (chunk: Buffer) => chunks.push(chunk));
    response.on('error', reject).on('end', () => resolve(Buffer.concat(chunks).toString()));
  });
}

/** Gives nothing for an answer that is not JSON. A proxy may end a body early and cleanly, and that throws. */
export async function readJson(response: IncomingMessage): Promise<Json | undefined> {
  const text = await readText(response);
  try {
    return parseJson(text);
  } catch {
    if (!/^\s*(?:\{|$)/.test(text)) return undefined;
    throw Object.assign(new Error('the answer was cut short'), { code: 'ECUTSHORT' });
  }
}

/** `?a=1&b=2`, or nothing. A list repeats its name. */
export function queryString(query: Query = {}): string {
  const pairs = Object.entries(query).flatMap(([name, value]) =>
    value === undefined ? [] : [value].flat().map((item) => `${name}=${encodeURIComponent(item)}`),
  );
  return pairs.length > 0 ? `?${pairs.join('&')}` : '';
}

function prepare(request: ApiRequest, { checkMode, env, signal }: ModuleContext): Exchange {
  const { method = 'GET', accept = 'application/json', contentType = 'application/json' } = request;
  const dryRun = checkMode && method !== 'GET';
  // The server ignores the query of a DELETE that has a body.
  const body =
    dryRun && method === 'DELETE' && isJsonObject(request.body) ? { ...request.body, dryRun: ['All'] } : request.body;
  const text = body === undefined ? undefined : stringifyJson(body);
  // JSON has this escape only for half of a surrogate pair.
  if (text?.includes('\\ud')) requireWellFormed(body, textAt(body, 'kind') ?? 'body');
  const stallMs = Number(env.PLAYSHIFT_REQUEST_TIMEOUT) * 1000 || (method === 'GET' ? READ_STALL_MS : WRITE_STALL_MS);
  return {
    method,
    path: request.path + queryString(dryRun ? { ...request.query, dryRun: 'All' } : request.query),
    headers: { Accept: accept, ...(body !== undefined && { 'Content-Type': contentType }) },
    body: text,
    stallMs: request.stallMs ?? stallMs,
    signal: request.signal ?? signal,
  };
}

export async function readRefusal(what: string, request: ApiRequest, response: IncomingMessage): Promise<ApiError> {
  const status = parseStatus(await readText(response));
  const message = textAt(status, 'message');
  if (message) status.message = withoutSecrets(message, request);
  const retryAfter = response.headers['retry-after'] ?? '';
  const seconds = Number(retryAfter) || (Date.parse(retryAfter) - Date.now()) / 1000;
  return new ApiError(what, response.statusCode ?? 0, status, seconds > 0 ? seconds : undefined);
}

function withoutSecrets(message: string, { path, body, before }: ApiRequest): string {
  return /\/secrets(?:\/|$)/.test(path) ? redactMessage(message, body, before) : message;
}

function parseStatus(text: string): JsonObject {
  try {
    const status: Json = JSON.parse(text);
    if (isJsonObject(status)) return status;
  } catch {
    // A proxy or load balancer answers in prose.
  }
  return { message: text.trim().slice(0, 300) };
}
