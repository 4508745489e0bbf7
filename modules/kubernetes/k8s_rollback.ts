import { spec } from '#generated/specs/k8s_rollback.js';
import { defineModule, ModuleFailure } from '../sdk/module.ts';
import { messageOf } from '../values/errors.ts';
import type { JsonObject } from '../values/json.ts';
import { type Api, connect } from './client/cluster.ts';
import { type KubeObject, valueAt } from './model/object.ts';
import { diffOf } from './model/outcome.ts';
import { HISTORIES, type History, undoPatch } from './pods/revisions.ts';

export default defineModule(spec, async (args, context) => {
  const { name, label_selectors: labels, field_selectors: fields } = args;
  if (!name && !labels.join('') && !fields.join('')) throw new ModuleFailure('A name or a selector is required');
  const cluster = connect(args, context);
  const api = await cluster.api(args.kind, args.api_version);
  const history = HISTORIES[api.type.kind];
  if (!history) throw new ModuleFailure(`Cannot perform rollback on resource of kind ${api.type.kind}`);
  const selection = {
    namespace: args.namespace || cluster.namespace,
    labelSelector: labels.join(),
    fieldSelector: fields.join(),
  };
  const workloads =
    name && !selection.labelSelector && !selection.fieldSelector
      ? [await api.get({ ...selection, name })]
      : await api.list(selection);
  const done: JsonObject[] = [];
  const result = (): JsonObject => ({ changed: done.some(({ changed }) => changed), rollback_info: done });
  try {
    for (const live of workloads) {
      if (live && (!name || live.metadata.name === name)) done.push(await rollBack(api, history, live));
    }
  } catch (error) {
    throw new ModuleFailure(messageOf(error), result());
  }
  if (done.length === 0) context.warn(`No ${api.type.kind} matched, so nothing was rolled back`);
  return result();
});

async function rollBack(api: Api, history: History, live: KubeObject): Promise<JsonObject> {
  const { cluster } = api;
  if (valueAt(live, 'spec.paused'))
    throw new ModuleFailure(`${api.describe(live.metadata)} is paused: resume it first`);
  const patch = await undoPatch(cluster, history, live);
  if (!patch) {
    const warning = `No rollout history found for resource ${live.kind}/${live.metadata.name}`;
    cluster.context.warn(warning);
    return { changed: false, warnings: [warning] };
  }
  // The patch names the template itself, so sending it again after a lost answer does not go back twice.
  const after = await api.patch(live, patch);
  const diff = cluster.context.diffMode ? diffOf({ changed: true, before: live, after }) : undefined;
  return { changed: true, method: 'patch', body: patch.body, resources: after, diff };
}
