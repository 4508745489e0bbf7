import { type Arguments, spec } from '#generated/specs/oc_volume.js';
import { type KubeObject, objectAt, objectsAt } from '../kubernetes/model/object.ts';
import { InputError } from '../values/errors.ts';
import type { JsonObject } from '../values/json.ts';
import { Objects } from './client/objects.ts';
import { defineOcModule } from './client/oc.ts';
import { done } from './client/reply.ts';
import { podOf, putNamed, removeNamed } from './client/workload.ts';

export default defineOcModule(spec, async (args, oc) => {
  const { state, name } = args;
  const objects = new Objects(oc, args.kind);
  const live = await objects.one(name);
  if (state === 'list') return volumesOf(live);
  if (state === 'absent') {
    const { changed } = await objects.edit(live, (draft) => removeVolume(draft, args));
    return changed ? done(objects.command('patch', { name })) : undefined;
  }
  const source = sourceOf(args);
  const { after } = await objects.edit(live, (draft) => putVolume(draft, source, args));
  return { ...objects.found({ name }, [after]).reply, results: volumesOf(after) };
});

interface Source {
  readonly type: string;
  readonly fields: JsonObject;
}

/** The volume's key, and the one field in it with the argument that fills it. */
const SOURCES = {
  hostpath: ['hostPath', 'path', 'mount_path'],
  secret: ['secret', 'secretName', 'secret_name'],
  configmap: ['configMap', 'name', 'configmap_name'],
  pvc: ['persistentVolumeClaim', 'claimName', 'claim_name'],
} as const;

function sourceOf(args: Arguments): Source {
  const { mount_type = 'emptydir' } = args;
  if (mount_type === 'emptydir') return { type: 'emptyDir', fields: {} };
  const [type, field, argument] = SOURCES[mount_type];
  if (!args[argument]) throw new InputError(`mount_type is ${mount_type}, but ${argument} is missing`);
  return { type, fields: { [field]: args[argument] } };
}

function putVolume(draft: KubeObject, { type, fields }: Source, { vol_name: name, mount_path }: Arguments): void {
  const { pod, container } = podOf(draft);
  const existing = volumesOf(draft).find((volume) => volume.name === name);
  putNamed(pod, 'volumes', { name, [type]: { ...objectAt(existing, type), ...fields } });
  const mounts = objectsAt(container, 'volumeMounts');
  // A volume may be mounted in several places.
  const own = mounts.filter((mount) => mount.name === name);
  if (!mount_path || own.some(({ mountPath }) => mountPath === mount_path)) return;
  if (own[0]) own[0].mountPath = mount_path;
  else container.volumeMounts = [...mounts, { name, mountPath: mount_path }];
}

function removeVolume(draft: KubeObject, { vol_name }: Arguments): void {
  const { pod } = podOf(draft);
  removeNamed(pod, 'volumes', [vol_name]);
  for (const container of [...objectsAt(pod, 'containers'), ...objectsAt(pod, 'initContainers')]) {
    removeNamed(container, 'volumeMounts', [vol_name]);
  }
}

function volumesOf(workload: KubeObject): JsonObject[] {
  return objectsAt(podOf(workload).pod, 'volumes');
}
