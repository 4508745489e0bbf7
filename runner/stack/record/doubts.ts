import { same } from '../../../modules/kubernetes/model/compare.ts';
import { isKubeObject, type KubeObject, objectsAt } from '../../../modules/kubernetes/model/object.ts';
import type { ResourceType } from '../../../modules/kubernetes/model/resource-type.ts';
import type { ModuleContext } from '../../../modules/sdk/module.ts';
import { messageOf } from '../../../modules/values/errors.ts';
import type { Clusters } from '../clusters.ts';
import { contentOf } from '../content.ts';
import { agrees, landed } from '../fields.ts';
import { describe, isRelease } from '../reference.ts';
import { isInstalled, loadHelm, releaseAt } from '../releases.ts';
import type { Intent, Line, Result } from './format.ts';

/** How far from its entry a write may be dated, with its retries and the difference between two clocks. */
const WINDOW_MS = 300_000;
/** The server names a writer after its User-Agent. */
const MANAGER = 'playshift';

/** The part of an object that a write to it, or to its status, can set. */
export function snapshotOf(object: KubeObject, type: ResourceType, subresource: string | undefined): KubeObject {
  const { apiVersion, kind, status } = object;
  return subresource === 'status' ? { apiVersion, kind, metadata: {}, status } : contentOf(object, type);
}

/** The results that a journal lacks. */
export async function missingResults(
  lines: readonly Line[],
  clusters: Clusters,
  context: ModuleContext,
  mayGiveUp: (intent: Intent) => boolean,
): Promise<Result[]> {
  const concluded = new Set(lines.map((line) => ('result' in line ? line.result : undefined)));
  const results: Result[] = [];
  for (const line of lines) {
    if (!('intent' in line) || concluded.has(line.intent)) continue;
    try {
      results.push(await investigate(line, clusters, context));
    } catch (error) {
      if (!mayGiveUp(line)) throw error;
      context.warn(`It is unknown whether ${describe(line)} was written, so that cannot go back. ${messageOf(error)}`);
    }
  }
  return results;
}

/** Asks the cluster what came of a write whose answer was lost. What may be someone else's work is not claimed. */
export async function investigate(intent: Intent, clusters: Clusters, context: ModuleContext): Promise<Result> {
  if (isRelease(intent)) return investigateRelease(intent, clusters, context);
  const { intent: result, verb, uid, before, wanted, subresource, manager } = intent;
  const api = await clusters.api(intent, context);
  const live = intent.name ? await api?.get(intent) : undefined;
  const stands = live !== undefined && live.metadata.uid === uid;
  if (verb === 'delete') return stands && !live.metadata.deletionTimestamp ? { result } : { result, uid };
  if (!api || !live) return { result };
  const now = snapshotOf(live, api.type, subresource);
  if (verb === 'create') return isOurs(live, intent) ? { result, uid: live.metadata.uid, after: now } : { result };
  const after = stands && wanted ? landed(before, wanted, now, manager !== undefined) : undefined;
  return isKubeObject(after) && !same(after, before) ? { result, uid, after } : { result };
}

function isOurs(live: KubeObject, { time, wanted, manager = MANAGER }: Intent): boolean {
  const managers = objectsAt(live.metadata, 'managedFields').filter(({ subresource }) => !subresource);
  const isSigned = managers.length === 0 || managers.some((entry) => entry.manager === manager);
  return (
    isSigned &&
    isAround(live.metadata.creationTimestamp, time) &&
    wanted !== undefined &&
    agrees(live, { ...wanted, kind: live.kind })
  );
}

async function investigateRelease(intent: Intent, clusters: Clusters, context: ModuleContext): Promise<Result> {
  const { intent: result, verb, uid, revision, time } = intent;
  const latest = await (await loadHelm()).latestRevision(releaseAt(intent, clusters, context));
  if (verb === 'delete') return isInstalled(latest) && latest.status !== 'uninstalling' ? { result } : { result, uid };
  // An atomic upgrade that fails adds a second revision.
  const added = isInstalled(latest) ? latest.number - (revision?.number ?? 0) : 0;
  const isNew = latest && added > 0 && added <= 2 && (added > 1 || isAround(latest.lastDeployed, time));
  return isNew ? { result, uid: latest.firstDeployed, revision: latest.number } : { result };
}

function isAround(timestamp: string | undefined, time: number): boolean {
  return Math.abs(Date.parse(timestamp ?? '') - time) < WINDOW_MS;
}
