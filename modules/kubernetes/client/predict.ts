import { isJsonObject, type JsonObject } from '../../values/json.ts';
import { foldStringData, withMetadata, writableContent } from '../model/content.ts';
import { patchLocally } from '../model/json-patch.ts';
import { MERGE_PATCH, STRATEGIC } from '../model/manners.ts';
import { mergeObject, rootOf } from '../model/merge.ts';
import { isKubeObject, type KubeObject } from '../model/object.ts';
import { isProjectKind, isReservedProjectName, requestedProject } from '../model/project.ts';
import type { Write } from './change-set.ts';
import { hasDryRuns } from './dry-run.ts';

/** The answer that a write would get, worked out here: without the server's defaults, validation or admission. */
export async function predictWrite(write: Write): Promise<KubeObject> {
  const { api, verb, target, before, subresource } = write;
  if (verb === 'delete' || verb === 'evict')
    return { apiVersion: 'v1', kind: 'Status', metadata: {}, status: 'Success' };
  const { apiVersion, kind } = api.type;
  const content = { metadata: {}, ...(await written(write)), apiVersion, kind };
  if (!isKubeObject(content)) throw new Error(`The write would leave ${api.describe(target)} without metadata`);
  if (isProjectKind(api.type, 'ProjectRequest')) {
    if (!isReservedProjectName(target.name ?? '')) return { ...requestedProject(content), status: { phase: 'Active' } };
    throw new Error(`Failed to create object: ${api.describe(target)}: cannot request a project with a reserved name`);
  }
  const after = foldStringData(withMetadata(content, { namespace: target.namespace }));
  if (!before) return after;
  if (subresource === 'status') return { ...before, status: after.status };
  const { uid, resourceVersion, creationTimestamp, generation, managedFields } = before.metadata;
  const kept = api.type.subresources.includes('status') ? { status: before.status } : {};
  const stored = { ...writableContent(after, api.type), ...kept };
  return withMetadata(stored, { uid, resourceVersion, creationTimestamp, generation, managedFields });
}

async function written({ api, verb, target, before, body, patchType }: Write): Promise<JsonObject> {
  if (before && Array.isArray(body)) {
    const patched = await patchLocally(body.filter(isJsonObject), before);
    if (typeof patched !== 'number') return patched;
    throw new Error(`Failed to patch object: ${api.describe(target)}: operation ${patched + 1} does not apply`);
  }
  const stated = isJsonObject(body) ? body : {};
  if (verb !== 'patch' || !before) return stated;
  const root = rootOf(api.type, patchType === 'merge' ? MERGE_PATCH : STRATEGIC);
  // On OpenShift 3 no CRD stands in for its own kinds, so their lists merge by key as Kubernetes's do.
  const typed = root.typed || (api.type.group.endsWith('.openshift.io') && !(await hasDryRuns(api.cluster)));
  return mergeObject(before, stated, { ...root, typed });
}
