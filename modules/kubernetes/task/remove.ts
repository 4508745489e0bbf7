import { secondsSince } from '../../values/clock.ts';
import { InputError } from '../../values/errors.ts';
import type { JsonObject } from '../../values/json.ts';
import type { Api, Cluster } from '../client/cluster.ts';
import type { KubeObject } from '../model/object.ts';
import { diffOf } from '../model/outcome.ts';
import { isProjectKind } from '../model/project.ts';
import { labelMatcher } from '../model/selectors.ts';
import { deleteExisting } from '../objects/delete.ts';
import { readForWriting } from '../objects/openshift.ts';
import { waitUntilGone } from '../objects/wait.ts';
import type { ManageArguments, ObjectResult, Task } from './arguments.ts';

/** Deletes the object of that name or, without a name, those that the task's selectors match. Then waits. */
export async function removeObject(
  { cluster, args, wait }: Task,
  definition: KubeObject,
  entry: ObjectResult,
): Promise<void> {
  const { context } = cluster;
  entry.method = 'delete';
  const api = await cluster.findApi(definition.kind, definition.apiVersion);
  if (wait && !context.checkMode) entry.duration = 0;
  if (!api) return;
  const doomed = await find(api, definition, args.label_selectors ?? []);
  const answers: KubeObject[] = [];
  const diffs: JsonObject[] = [];
  for (const live of doomed) {
    const deletion = await deleteExisting(api, live, args.delete_options);
    if (deletion.answer) answers.push(deletion.answer);
    if (deletion.changed) diffs.push(diffOf(deletion, args.hidden_fields));
    entry.changed = diffs.length > 0;
    entry.result = definition.metadata.name ? (answers[0] ?? {}) : answers;
  }
  if (context.diffMode) entry.diff = diffs.length > 1 ? diffs : (diffs[0] ?? {});
  if (!wait || context.checkMode) return;
  const started = Date.now();
  for (const live of doomed) {
    await waitUntilGone(api, live, { ...wait, timeout: wait.timeout - secondsSince(started) });
  }
  entry.duration = secondsSince(started);
}

/** What `delete_all` means: the objects of one kind in one namespace. */
export async function selectAll(cluster: Cluster, args: ManageArguments): Promise<KubeObject[]> {
  if (!args.kind) throw new InputError("'kind' option is required to specify the resource type.");
  const api = await cluster.findApi(args.kind, args.api_version);
  return api ? api.list({ ...api.locate(args), labelSelector: args.label_selectors?.join(',') }) : [];
}

async function find(api: Api, { metadata }: KubeObject, selectors: readonly string[]): Promise<KubeObject[]> {
  if (isProjectKind(api.type, 'ProjectRequest')) {
    api.cluster.context.warn('A ProjectRequest is not stored, so nothing was deleted. Give kind: Project.');
    return [];
  }
  if (metadata.name) {
    const live = await readForWriting(api, metadata);
    return live && labelMatcher(selectors)(live.metadata.labels) ? [live] : [];
  }
  const labelSelector = selectors.filter((selector) => selector.trim()).join(',');
  if (labelSelector) return api.list({ ...api.locate(metadata), labelSelector });
  api.cluster.context.warn(`No ${api.type.kind} was deleted: give a name, label_selectors or delete_all.`);
  return [];
}
