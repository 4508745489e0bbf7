import { type Arguments, spec } from '#generated/specs/k8s_event.js';
import { type Cluster, connect } from '../kubernetes/client/cluster.ts';
import { hasStatus, ignoreStatus } from '../kubernetes/client/errors.ts';
import { type KubeObject, numberAt } from '../kubernetes/model/object.ts';
import { atVersion, MAX_CONFLICTS, pauseAfterConflict } from '../kubernetes/objects/update.ts';
import { defineModule } from '../sdk/module.ts';
import type { JsonObject } from '../values/json.ts';

export default defineModule(spec, async (args, context) => {
  const cluster = connect(args, context);
  const api = await cluster.api('Event', 'v1');
  const now = new Date().toISOString();
  const suffix = args.appendTimestamp ? `.${now.replace('T', ' ').replace('Z', '000+00:00')}` : '';
  const metadata = { name: args.name + suffix, namespace: args.namespace };
  if (args.state === 'absent') {
    const live = await api.get(metadata);
    return { changed: Boolean(live && (await api.delete(live).catch(ignoreStatus(404)))), result: {} };
  }
  const involvedObject = await identify(cluster, args);
  for (let attempt = 0; ; attempt++) {
    const live = await api.get(metadata);
    const earlier = live?.reason === args.reason ? live : undefined;
    const event: KubeObject = {
      apiVersion: 'v1',
      kind: 'Event',
      metadata,
      involvedObject,
      reason: args.reason,
      message: args.message,
      type: args.type ?? null,
      source: args.source ?? null,
      reportingComponent: args.reportingComponent ?? null,
      count: (numberAt(earlier, 'count') ?? 0) + 1,
      firstTimestamp: earlier?.firstTimestamp ?? now,
      lastTimestamp: now,
    };
    try {
      const body = atVersion(event, live?.metadata.resourceVersion);
      return { changed: true, result: await (live ? api.patch(live, { type: 'merge', body }) : api.create(event)) };
    } catch (error) {
      if (!hasStatus(error, 409) || attempt >= MAX_CONFLICTS) throw error;
      // Our own write landed unanswered, and must not be counted again.
      if (error.repeated) return { changed: true, result: await api.require(metadata) };
    }
    await pauseAfterConflict(api, attempt);
  }
});

/** The reference to the Event's object, with its UID and version if it exists. */
async function identify(cluster: Cluster, { involvedObject }: Arguments): Promise<JsonObject | null> {
  if (!involvedObject) return null;
  const api = await cluster.findApi(involvedObject.kind, involvedObject.apiVersion);
  const { uid, resourceVersion } = (await api?.get(involvedObject))?.metadata ?? {};
  return { ...involvedObject, uid, resourceVersion };
}
