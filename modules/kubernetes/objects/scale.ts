import type { Api } from '../client/cluster.ts';
import { type KubeObject, numberAt } from '../model/object.ts';
import type { Stored } from '../model/outcome.ts';
import { atVersion, updateObject } from './update.ts';

/** The field that scaling sets. */
function scaledField({ kind }: KubeObject): 'parallelism' | 'replicas' {
  return kind === 'Job' ? 'parallelism' : 'replicas';
}

/** The number that an object asks for, or nothing for a kind that cannot be scaled. */
async function currentScale(api: Api, live: KubeObject): Promise<number | undefined> {
  const stated = numberAt(live, `spec.${scaledField(live)}`);
  if (stated !== undefined || !api.type.subresources.includes('scale')) return stated;
  // A custom kind may keep the number elsewhere.
  return numberAt(await api.require(live.metadata, { subresource: 'scale' }), 'spec.replicas') ?? 0;
}

/** Scales through the scale subresource where there is one. `allowed` is asked again if the object changes meanwhile. */
export function scaleObject(
  api: Api,
  object: KubeObject,
  count: number,
  allowed: (live: KubeObject, current: number | undefined) => boolean,
): Promise<Stored> {
  const subresource = api.type.subresources.includes('scale') ? 'scale' : undefined;
  const field = scaledField(object);
  return updateObject(api, object.metadata, { live: object }, async ({ live, doubted }) => {
    const current = await currentScale(api, live);
    if ((doubted && current === count) || !allowed(live, current) || current === count) return live;
    const body = atVersion({ spec: { [field]: count } }, live.metadata.resourceVersion);
    return api.patch(live, { type: 'merge', body }, { subresource });
  });
}
