import type { Api, Cluster } from '../../../modules/kubernetes/client/cluster.ts';
import { hasStatus, ignoreStatus } from '../../../modules/kubernetes/client/errors.ts';
import type { KubeObject } from '../../../modules/kubernetes/model/object.ts';
import { messageOf } from '../../../modules/values/errors.ts';
import type { JsonObject } from '../../../modules/values/json.ts';
import { follow } from '../follow.ts';

/** The name under which the simulated controllers' writes appear in `managedFields`. */
export const STAND_IN_MANAGER = 'playshift-sandbox';
export const AS_STAND_IN = { query: { fieldManager: STAND_IN_MANAGER } };

export type Act = (object: KubeObject, api: Api, deleted: boolean) => Promise<unknown>;

/** Calls `act` for each object of a kind and each change to one, in turn, for as long as the sandbox lives. */
export async function control(cluster: Cluster, kind: string, apiVersion: string, act: Act): Promise<void> {
  const { signal, warn } = cluster.context;
  // A project's own CRD may lack this version.
  const api = await cluster.findApi(kind, apiVersion);
  if (!api) return;
  let turn: Promise<unknown> = Promise.resolve();
  void follow(api, signal, ({ type, object }) => {
    turn = turn
      .then(() => act(object, api, type === 'DELETED'))
      .catch((error: unknown) => {
        // An object that is gone or has changed has an event on its way.
        if (!hasStatus(error, 404, 409) && !signal.aborted) warn(messageOf(error));
      });
  });
}

/** Merges in a status, unless the object has changed since it was read. */
export async function report(api: Api, object: KubeObject, status: JsonObject): Promise<KubeObject> {
  const body = { metadata: { resourceVersion: object.metadata.resourceVersion }, status };
  const subresource = api.type.subresources.includes('status') ? 'status' : undefined;
  return api.patch(object, { type: 'merge', body }, { ...AS_STAND_IN, subresource });
}

/** The stored object of that name, which is created first if there is none. */
export async function ensure(api: Api, object: KubeObject): Promise<KubeObject> {
  return (await api.create(object, AS_STAND_IN).catch(ignoreStatus(409))) ?? api.require(object.metadata);
}

export function ownedBy({ apiVersion, kind, metadata: { name, uid } }: KubeObject): JsonObject[] {
  return [{ apiVersion, kind, name, uid }];
}
