import { spec } from '#generated/specs/oc_scale.js';
import { type KubeObject, numberAt, objectAt } from '../kubernetes/client/object.ts';
import { same } from '../kubernetes/objects/compare.ts';
import { editObject } from '../kubernetes/objects/update.ts';
import { InputError } from '../values/place.ts';
import { Objects } from './client/objects.ts';
import { defineOcModule } from './client/oc.ts';
import { attempt } from './client/reply.ts';

export default defineOcModule(
  spec,
  async ({ state, kind, name, replicas }, oc) => {
    const objects = new Objects(oc, kind);
    const target = { name, namespace: oc.namespace };
    const subresource = 'scale';
    const [api, live] = await attempt(objects.command('get', { name }), async () => {
      const api = await objects.api();
      if (!api.type.subresources.includes(subresource)) throw new InputError(`A ${api.type.kind} cannot be scaled`);
      return [api, await api.require(target, { subresource })] as const;
    });
    // A Scale leaves zero out.
    const current = numberAt(live, 'spec.replicas') ?? 0;
    if (state === 'list' || replicas === current) return [current];

    await attempt(objects.command('scale', { name }, `--replicas=${replicas}`), async () => {
      if (Number(replicas) < 0) throw new InputError(`replicas must be zero or more, got ${replicas}`);
      const resize = (draft: KubeObject): unknown =>
        Object.assign(draft, { spec: { ...objectAt(draft, 'spec'), replicas } });
      const { before = live, after } = await editObject(api, target, resize, { live, subresource });
      const shown = (scale: KubeObject): KubeObject => ({
        ...live,
        kind: api.type.kind,
        spec: { replicas: numberAt(scale, 'spec.replicas') ?? 0 },
      });
      oc.note({ changed: !same(shown(before), shown(after)), before: shown(before), after: shown(after) });
    });
    return [replicas];
  },
  'result',
);
