import { spec } from '#generated/specs/oc_scale.js';
import { numberAt } from '../kubernetes/model/object.ts';
import { scaleObject } from '../kubernetes/objects/scale.ts';
import { InputError } from '../values/errors.ts';
import { Objects } from './client/objects.ts';
import { defineOcModule } from './client/oc.ts';
import { attempt } from './client/reply.ts';

export default defineOcModule(
  spec,
  async ({ state, kind, name, replicas = 0 }, oc) => {
    const objects = new Objects(oc, kind);
    const live = await objects.one(name);
    const cmd =
      state === 'list'
        ? objects.command('get', { name })
        : objects.command('scale', { name }, `--replicas=${replicas}`);
    return attempt(cmd, async () => {
      const api = await objects.api();
      if (!api.type.subresources.includes('scale')) throw new InputError(`A ${live.kind} cannot be scaled`);
      // A Scale leaves zero out.
      if (state === 'list')
        return [numberAt(await api.require(live.metadata, { subresource: 'scale' }), 'spec.replicas') ?? 0];
      if (replicas < 0) throw new InputError(`replicas must be zero or more, got ${replicas}`);
      oc.note(await scaleObject(api, live, replicas, () => true));
      return [replicas];
    });
  },
  'result',
);
