import { setTimeout as sleep } from 'node:timers/promises';
import { type Api, type Cluster, unknownKind } from '../client/cluster.ts';
import { groupOf } from '../client/discovery.ts';
import { hasStatus } from '../client/errors.ts';
import { describeObject, type KubeObject, objectsAt, textAt } from '../client/object.ts';
import { backoff } from '../client/retry.ts';
import { foldStringData } from './content.ts';
import type { Stored } from './outcome.ts';

// Kinds and namespaces that are not there yet: a CRD takes a moment to be served, and in check mode is never made.

const ANNOUNCED_KIND_MS = 30_000;
const UNANNOUNCED_KIND_MS = 1500;

/** When each was written, and what check mode would have written. */
const memory = (): { written: Map<string, number>; planned: Set<string> } => ({
  written: new Map(),
  planned: new Set(),
});

/** Remembers the kinds that a CRD brings, and in check mode a namespace too. */
export function noteWritten(cluster: Cluster, object: KubeObject): void {
  const { written, planned } = cluster.context.session.shared(memory);
  for (const name of providedBy(object)) {
    if (cluster.context.checkMode) planned.add(keyOf(cluster, name));
    else written.set(keyOf(cluster, name), Date.now());
  }
  if (object.kind === 'CustomResourceDefinition') cluster.forgetKinds();
}

export function noteDeleted(cluster: Cluster, object: KubeObject): void {
  const { written, planned } = cluster.context.session.shared(memory);
  for (const name of providedBy(object)) for (const kept of [written, planned]) kept.delete(keyOf(cluster, name));
  if (object.kind === 'CustomResourceDefinition') cluster.forgetKinds();
}

/** Looks a kind up, and waits for it if this run has just defined it, or else for `patienceMs`. */
export async function awaitApi(
  cluster: Cluster,
  kind: string,
  apiVersion: string,
  patienceMs = 0,
): Promise<Api | undefined> {
  const { session, signal } = cluster.context;
  const announced = session.shared(memory).written.get(keyOf(cluster, `${apiVersion} ${kind}`)) ?? 0;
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
export function predictCreation(cluster: Cluster, definition: KubeObject): Stored {
  noteWritten(cluster, definition);
  return { changed: true, before: undefined, after: foldStringData(definition) };
}

/** A dry run that fails for want of a namespace or service account still predicts a create. Else throws `error`. */
export function predictDespite(error: unknown, cluster: Cluster, definition: KubeObject): Stored {
  const missing = hasStatus(error, 403, 404) && /([\w.]+) "([^"]+)" not found/.exec(error.message);
  if (!cluster.context.checkMode || !missing) throw error;
  const subject = describeObject(definition.kind, definition.metadata);
  assume(cluster, `${missing[1]} ${missing[2]}`, `${subject} cannot be created yet: ${missing[0]}`);
  return predictCreation(cluster, definition);
}

function assume(cluster: Cluster, name: string, problem: string): void {
  if (cluster.context.session.shared(memory).planned.has(keyOf(cluster, name))) return;
  cluster.context.warn(`${problem}. Check mode assumes that an earlier task provides it.`);
}

function providedBy(object: KubeObject): string[] {
  const { kind, metadata } = object;
  if (kind === 'Namespace' || kind === 'Project' || kind === 'ProjectRequest') return [`namespaces ${metadata.name}`];
  if (kind === 'ServiceAccount') return [`serviceaccount ${metadata.name}`];
  if (kind !== 'CustomResourceDefinition') return [];
  return objectsAt(object, 'spec.versions')
    .filter(({ served }) => served)
    .map(({ name }) => `${textAt(object, 'spec.group')}/${name} ${textAt(object, 'spec.names.kind')}`);
}

function keyOf(cluster: Cluster, name: string): string {
  return `${cluster.connection.server} ${name}`;
}
