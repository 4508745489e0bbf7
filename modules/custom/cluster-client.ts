import type { Cluster } from '../kubernetes/client/cluster.ts';
import { MERGE_PATCH } from '../kubernetes/model/manners.ts';
import { mergeObject, rootOf } from '../kubernetes/model/merge.ts';
import type { KubeObject } from '../kubernetes/model/object.ts';
import { deleteExisting } from '../kubernetes/objects/delete.ts';
import { definitionsIn } from '../kubernetes/objects/load.ts';
import { readiness } from '../kubernetes/objects/readiness.ts';
import { reconcile } from '../kubernetes/objects/reconcile.ts';
import { applying } from '../kubernetes/objects/strategies.ts';
import { patchTo, updateObject } from '../kubernetes/objects/update.ts';
import { waitForAll } from '../kubernetes/objects/wait.ts';
import { toJson, toValue } from '../values/json.ts';
import type { ClusterClient, KubernetesObject } from './surface.ts';

const DEFAULT_WAIT_SECONDS = 120;

/** The client that a user's module gets. */
export function clientFor(cluster: Cluster): ClusterClient {
  const client: ClusterClient = {
    async get(name) {
      const object = await (await cluster.findApi(name.kind, name.apiVersion))?.get(name);
      return object && typed(object);
    },
    async list(query) {
      const api = await cluster.findApi(query.kind, query.apiVersion);
      return (await api?.list(query))?.map((object) => typed(object)) ?? [];
    },
    async apply(object) {
      const [definition, more] = definitionsIn(toJson(toValue(serialised(object))));
      if (!definition?.metadata.name || more) throw new Error('apply takes one object, which must have a name');
      return typed((await reconcile(cluster, definition, { strategy: applying })).after);
    },
    async patch(name, fields) {
      const api = await cluster.api(name.kind, name.apiVersion);
      const merged = (live: KubeObject): ReturnType<typeof mergeObject> =>
        mergeObject(live, fields, rootOf(api.type, MERGE_PATCH));
      return typed((await updateObject(api, name, {}, ({ live }) => patchTo(api, live, merged(live)))).after);
    },
    async delete(name) {
      const api = await cluster.findApi(name.kind, name.apiVersion);
      const live = await api?.get(name);
      return Boolean(api && live && (await deleteExisting(api, live, { propagationPolicy: 'Background' })).changed);
    },
    async wait(name, { until, timeout = DEFAULT_WAIT_SECONDS } = {}) {
      if (cluster.context.checkMode) return client.get(name);
      const api = await cluster.api(name.kind, name.apiVersion);
      const check = until
        ? (object: KubeObject) => (until(typed(object)) ? undefined : 'its condition does not hold')
        : readiness;
      const [object] = await waitForAll(api, api.locate(name), check, { timeout });
      return object && typed(object);
    },
  };
  return client;
}

/** With each member that has a `toJSON`, such as a date, replaced by what that gives. */
function serialised(data: unknown): unknown {
  if (typeof data !== 'object' || data === null) return data;
  if ('toJSON' in data && typeof data.toJSON === 'function') return data.toJSON();
  if (Array.isArray(data)) return data.map(serialised);
  return Object.fromEntries(Object.entries(data).map(([key, member]) => [key, serialised(member)]));
}

/** A copy, since the change set keeps the original. The module's author says which type a kind has. */
function typed<Kind extends KubernetesObject>(object: KubeObject): Kind {
  return structuredClone(object) as unknown as Kind;
}
