import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../values/errors.ts';
import type { Json, JsonObject } from '../../values/json.ts';
import type { Cluster } from '../client/cluster.ts';
import { hasStatus, ignoreStatus } from '../client/errors.ts';
import type { ApiRequest } from '../client/request.ts';
import { numberAt, objectAt, textAt } from '../model/object.ts';

export interface LeaseTerms {
  readonly name: string;
  readonly namespace: string;
  /** Unique to this process. Rivals show it to their users. */
  readonly holder: string;
  /** How long rivals wait after the last renewal. */
  readonly durationMs: number;
  /** The holder gives up after this long without a renewal. It is less than the duration, so that two never overlap. */
  readonly renewDeadlineMs: number;
  /** The pause between renewals, and between tries to acquire. */
  readonly retryMs: number;
  /** Takes the `renewTime` of a rival at its word. Otherwise, as in client-go, a whole duration must be seen to pass. */
  readonly trustClock?: boolean;
}

const API_VERSION = 'coordination.k8s.io/v1';

/** A Lease, which one process holds at a time. Its requests pass no change set. */
export class Lease {
  private readonly loss = new AbortController();
  private readonly renewing = new AbortController();
  private renewals: Promise<void> | undefined;
  /** The spec as last read, and when it was first seen so. */
  private observed = { spec: '', at: 0 };
  private heldUntil = 0;

  constructor(
    private readonly cluster: Cluster,
    private readonly terms: LeaseTerms,
  ) {}

  /** Aborted, with an Error that says why, once the Lease has been held and lost. */
  get lost(): AbortSignal {
    return this.loss.signal;
  }

  /** Ask before a write: in a process that was suspended, this knows of the loss before `lost` does. */
  get held(): boolean {
    return !this.lost.aborted && performance.now() < this.heldUntil;
  }

  /** One try. Gives the rival that holds the Lease, or nothing if it is now ours, and from then on renewed. */
  async tryAcquire(signal: AbortSignal = this.cluster.context.signal): Promise<string | undefined> {
    const rival = await this.claim(signal);
    if (rival === undefined) this.renewals ??= this.keepRenewing();
    return rival;
  }

  /** Tries until the Lease is ours or `signal` is aborted. `waiting` hears of each rival and each failure. */
  async acquire(signal: AbortSignal, waiting: (reason: string) => void): Promise<void> {
    for (;;) {
      const reason = await this.tryAcquire(signal).then((rival) => rival && `It is held by ${rival}`, messageOf);
      if (reason === undefined) return;
      signal.throwIfAborted();
      waiting(reason);
      await sleep(this.terms.retryMs, undefined, { signal });
    }
  }

  /** Stops renewing, and leaves the Lease to expire. */
  async abandon(): Promise<void> {
    this.renewing.abort();
    await this.renewals;
    this.heldUntil = 0;
  }

  /** Lets a rival take over at once, by clearing the holder or deleting the Lease. It works after the task's signal. */
  async release(how: 'clear' | 'delete' = 'clear'): Promise<void> {
    await this.abandon();
    const signal = AbortSignal.timeout(this.terms.renewDeadlineMs);
    const live = await this.send({ signal }).catch(ignoreStatus(404));
    if (textAt(live, 'spec.holderIdentity') !== this.terms.holder) return;
    const preconditions = { resourceVersion: textAt(live, 'metadata.resourceVersion') };
    const request: Partial<ApiRequest> =
      how === 'delete'
        ? { method: 'DELETE', body: { preconditions } }
        : { method: 'PUT', body: this.withSpec(live, { holderIdentity: '' }) };
    await this.send({ ...request, signal }).catch(ignoreStatus(404, 409));
  }

  private async keepRenewing(): Promise<void> {
    const { signal } = this.renewing;
    let cause = 'it was not renewed in time';
    while (this.held) {
      const left = (): number => Math.max(Math.ceil(this.heldUntil - performance.now()), 0);
      await sleep(Math.min(this.terms.retryMs, left()), undefined, { signal }).catch(() => {});
      if (signal.aborted) return;
      if (!this.held) break;
      try {
        // One request that hangs must leave time for another.
        const limit = Math.min(left(), Math.ceil(this.terms.renewDeadlineMs / 2));
        const rival = await this.claim(AbortSignal.timeout(limit));
        if (rival === undefined) continue;
        cause = `${rival} holds it`;
        break;
      } catch (error) {
        cause = `it was not renewed in time. ${messageOf(error)}`;
      }
    }
    this.loss.abort(new Error(`Lost the Lease ${this.terms.namespace}/${this.terms.name}: ${cause}`));
  }

  private async claim(signal: AbortSignal): Promise<string | undefined> {
    const { holder, durationMs, renewDeadlineMs } = this.terms;
    for (;;) {
      const started = performance.now();
      const live = await this.send({ signal }).catch(ignoreStatus(404));
      const current = textAt(live, 'spec.holderIdentity');
      if (current && current !== holder && (this.renewals || !this.hasExpired(objectAt(live, 'spec')))) return current;
      const now = new Date().toISOString().replace('Z', '000Z');
      const transitions = live ? (numberAt(live, 'spec.leaseTransitions') ?? 0) + 1 : 0;
      const body = this.withSpec(live, {
        holderIdentity: holder,
        leaseDurationSeconds: Math.ceil(durationMs / 1000),
        renewTime: now,
        ...(current !== holder && { acquireTime: now, leaseTransitions: transitions }),
      });
      try {
        await this.send({ method: live ? 'PUT' : 'POST', body, signal });
        this.heldUntil = started + renewDeadlineMs;
        return undefined;
      } catch (error) {
        // Someone wrote or deleted it first, and the next read says who.
        if (!hasStatus(error, 409, ...(live ? [404] : []))) throw error;
      }
    }
  }

  private hasExpired(spec: JsonObject): boolean {
    const text = JSON.stringify(spec);
    if (text !== this.observed.spec) this.observed = { spec: text, at: performance.now() };
    const durationMs = (numberAt(spec, 'leaseDurationSeconds') ?? 0) * 1000;
    const stated = this.terms.trustClock ? Date.now() - Date.parse(textAt(spec, 'renewTime') ?? '') : 0;
    return performance.now() - this.observed.at >= durationMs || stated >= durationMs;
  }

  private withSpec(live: Json | undefined, spec: JsonObject): JsonObject {
    const { name, namespace } = this.terms;
    const metadata = { ...objectAt(live, 'metadata'), name, namespace };
    return { apiVersion: API_VERSION, kind: 'Lease', metadata, spec: { ...objectAt(live, 'spec'), ...spec } };
  }

  private send(request: Partial<ApiRequest>): Promise<Json> {
    const { name, namespace } = this.terms;
    const leases = `/apis/${API_VERSION}/namespaces/${encodeURIComponent(namespace)}/leases`;
    const path = request.method === 'POST' ? leases : `${leases}/${encodeURIComponent(name)}`;
    const what = `Failed to ${request.method ? 'write' : 'read'} the Lease ${namespace}/${name}`;
    return this.cluster.request({ ...request, path, what });
  }
}
