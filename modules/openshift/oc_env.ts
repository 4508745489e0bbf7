import { spec } from '#generated/specs/oc_env.js';
import { objectsAt } from '../kubernetes/model/object.ts';
import { str } from '../values/text.ts';
import { textOf } from './client/inputs.ts';
import { Objects } from './client/objects.ts';
import { defineOcModule } from './client/oc.ts';
import { podOf, putNamed, removeNamed } from './client/workload.ts';

export default defineOcModule(spec, async ({ state, kind, name, env_vars = new Map() }, oc) => {
  const objects = new Objects(oc, kind);
  if (state !== 'present') {
    const [live] = (await objects.find({ name })).objects;
    if (state === 'list') return live ? objectsAt(podOf(live).container, 'env') : [{}];
    if (live)
      await objects.edit(live, (draft) => removeNamed(podOf(draft).container, 'env', [...env_vars.keys()].map(str)));
    return undefined;
  }
  const { after } = await objects.edit(await objects.one(name), (draft) => {
    const { container } = podOf(draft);
    // The server leaves an empty value out.
    for (const [key, value] of env_vars)
      putNamed(container, 'env', { name: str(key), value: textOf(value) || undefined });
  });
  return objectsAt(podOf(after).container, 'env');
});
