import type { Api } from '../client/cluster.ts';
import { hasStatus } from '../client/errors.ts';
import type { KubeObject } from '../model/object.ts';
import type { Subject } from './observe.ts';

/** The named object, or those that match. Nothing if the kind has gone since it was looked up. */
export async function findObjects(api: Api, subject: Subject): Promise<KubeObject[] | undefined> {
  const kindRemains = async (): Promise<boolean> =>
    Boolean(await api.cluster.findApi(api.type.kind, api.type.apiVersion));
  if (subject.name) {
    const object = await api.get(subject);
    if (object) return [object];
    return (await kindRemains()) ? [] : undefined;
  }
  try {
    return await api.list(subject);
  } catch (error) {
    if (!hasStatus(error, 404) || (await kindRemains())) throw error;
    return undefined;
  }
}
