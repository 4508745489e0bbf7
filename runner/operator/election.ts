import { randomUUID } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { hostname } from 'node:os';
import type { Cluster } from '../../modules/kubernetes/client/cluster.ts';
import { Lease } from '../../modules/kubernetes/objects/lease.ts';
import { InputError } from '../../modules/values/errors.ts';
import type { Log } from './log.ts';
import type { Election } from './options.ts';

const RETRY_MS = 2000;
const POD_NAMESPACE = '/var/run/secrets/kubernetes.io/serviceaccount/namespace';

export function leaseFor(election: Election, cluster: Cluster): Lease {
  const namespace = election.namespace || (existsSync(POD_NAMESPACE) && readFileSync(POD_NAMESPACE, 'utf8').trim());
  if (!namespace) throw new InputError('outside a pod, --leader-elect needs --leader-election-namespace');
  const retryMs = Math.min(RETRY_MS, election.renewDeadlineMs / 4);
  return new Lease(cluster, { ...election, namespace, retryMs, holder: `${hostname()}_${randomUUID()}` });
}

/** Waits for the Lease. Says whether it came before `signal`. */
export async function standBy(lease: Lease, signal: AbortSignal, log: Log): Promise<boolean> {
  let reported = '';
  try {
    await lease.acquire(signal, (reason) => {
      if (reason !== reported) log.info('Waiting for the Lease', { reason });
      reported = reason;
    });
  } catch (error) {
    if (!signal.aborted) throw error;
  }
  if (!signal.aborted) log.info('Acquired the Lease');
  return !signal.aborted;
}
