import { setTimeout as sleep } from 'node:timers/promises';
import { changeOf } from '../client/change-set.ts';
import { type Api, type Cluster, unknownKind } from '../client/cluster.ts';
import { hasStatus } from '../client/errors.ts';
import { providedAt } from '../client/provisions.ts';
import { backoff } from '../client/retry.ts';
import { foldStringData } from '../model/content.ts';
import { describeObject, type KubeObject } from '../model/object.ts';
import type { Stored } from '../model/outcome.ts';
import { groupOf } from '../model/resource-type.ts';

// Kinds and namespaces that are not there yet: a CRD takes a moment to be served, and in check mode is never made.

const ANNOUNCED_KIND_MS = 30_000;
const UNANNOUNCED_KIND_MS = 1500;

/** Looks a kind up, and waits for it if this run has just defined it, or else for `patienceMs`. */
export async function awaitApi(
  cluster: Cluster,
  kind: string,
  apiVersion: string,
  patienceMs = 0,
): Promise<Api | undefined> {
  const { signal } = cluster.context;
  const announced = providedAt(cluster, `${apiVersion} ${kind}`, false) ?? 0;
  const deadline = Math.max(announced + ANNOUNCED_KIND_MS, Date.now() + patienceMs);
  for (let attempt = 0; ; attempt++) {
    const api = await cluster.findApi(kind, apiVersion);
    if (api || Date.now() >= deadline) return api;
    await sleep(Math.min(backoff(attempt) / 2, 1000), undefined, { signal });
  }
}

/** The kind of a definition. In check mode, nothing for a custom kind that an earlier task may bring. */
export async function apiForWriting(cluster: Cluster, { kind, apiVersion }: KubeObject): Promise<Api | undefined> {
  const { checkMode } = cluster.context;
  const custom = groupOf(apiVersion).includes('.');
  const api = await awaitApi(cluster, kind, apiVersion, custom && !checkMode ? UNANNOUNCED_KIND_MS : 0);
  if (api) return api;
  if (!checkMode || !custom) throw unknownKind(kind, apiVersion);
  assume(cluster, `${apiVersion} ${kind}`, `The cluster has no kind ${kind} in ${apiVersion}`);
  return undefined;
}

/** The outcome of a create that the server cannot try out. */
export async function predictCreation(cluster: Cluster, definition: KubeObject): Promise<Stored> {
  const after = foldStringData(definition);
  await cluster.changes.record(changeOf(cluster, undefined, after));
  return { changed: true, before: undefined, after };
}

/** A dry run that fails for want of a namespace or service account still predicts a create. Else throws `error`. */
export function predictDespite(error: unknown, cluster: Cluster, definition: KubeObject): Promise<Stored> {
  const missing = hasStatus(error, 403, 404) && /([\w.]+) "([^"]+)" not found/.exec(error.message);
  if (!cluster.context.checkMode || !missing) throw error;
  const subject = describeObject(definition.kind, definition.metadata);
  assume(cluster, `${missing[1]} ${missing[2]}`, `${subject} cannot be created yet: ${missing[0]}`);
  return predictCreation(cluster, definition);
}

function assume(cluster: Cluster, name: string, problem: string): void {
  if (providedAt(cluster, name, true)) return;
  cluster.context.warn(`${problem}. Check mode assumes that an earlier task provides it.`);
}
