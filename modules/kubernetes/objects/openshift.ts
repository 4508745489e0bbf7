import type { Api } from '../client/cluster.ts';
import { hasStatus, ignoreStatus } from '../client/errors.ts';
import type { CallOptions } from '../client/resource.ts';
import { type KubeObject, objectsAt, type Target } from '../model/object.ts';
import { type Stored, unchanged } from '../model/outcome.ts';
import { isProjectKind } from '../model/project.ts';

// OpenShift's kinds whose reads do not show what a write would meet.

/** The object that a write to this name would change, or nothing. */
export async function readForWriting(api: Api, target: Target): Promise<KubeObject | undefined> {
  const { kind, group } = api.type;
  const live = await api.get(target, { unpaced: true });
  return live || kind !== 'ImageStreamTag' || group !== 'image.openshift.io' ? live : pendingTag(api, target);
}

/** As `readForWriting`, where a create may follow. To all but administrators, a missing Project is forbidden. */
export function readForCreating(api: Api, target: Target): Promise<KubeObject | undefined> {
  const read = readForWriting(api, target);
  return isProjectKind(api.type, 'Project') ? read.catch(ignoreStatus(403)) : read;
}

/** Sends a ProjectRequest unless its project exists. Either way the outcome is about the Project. */
export async function requestProject(requests: Api, request: KubeObject, options: CallOptions): Promise<Stored> {
  const projects = await requests.cluster.api('Project', requests.type.apiVersion);
  const live = await readForCreating(projects, request.metadata);
  let outcome = live && unchanged(live);
  try {
    outcome ??= { changed: true, before: undefined, after: await requests.create(request, options) };
  } catch (error) {
    // Someone else was first, or our own request landed unanswered. Another user's project stays an error.
    const after = hasStatus(error, 409) && (await readForCreating(projects, request.metadata));
    if (!after) throw error;
    outcome = error.repeated ? { changed: true, before: undefined, after } : unchanged(after);
  }
  await requests.cluster.changes.state(projects, outcome.after);
  return outcome;
}

/** A tag whose image has not been imported cannot be read. Yet it can be changed and deleted, and not created again. */
async function pendingTag(api: Api, target: Target): Promise<KubeObject | undefined> {
  const { apiVersion, kind } = api.type;
  const { name = '', namespace } = api.locate(target);
  const [streamName, tagName] = name.split(':');
  const streams = await api.cluster.findApi('ImageStream', apiVersion);
  const stream = await streams?.get({ name: streamName, namespace }).catch(ignoreStatus(403));
  const tag = objectsAt(stream, 'spec.tags').find((candidate) => candidate.name === tagName);
  if (!stream || !tag) return undefined;
  const { uid, resourceVersion, labels } = stream.metadata;
  const metadata: KubeObject['metadata'] = { name, namespace, uid, resourceVersion, labels };
  return { apiVersion, kind, metadata: Object.assign(metadata, { annotations: tag.annotations ?? undefined }), tag };
}
