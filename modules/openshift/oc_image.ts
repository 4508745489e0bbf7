import { type Arguments, spec } from '#generated/specs/oc_image.js';
import type { Api } from '../kubernetes/client/cluster.ts';
import { same } from '../kubernetes/model/compare.ts';
import { isKubeObject, type KubeObject, objectAt, objectsAt, textAt } from '../kubernetes/model/object.ts';
import type { Stored } from '../kubernetes/model/outcome.ts';
import type { JsonObject } from '../values/json.ts';
import { type Found, Objects } from './client/objects.ts';
import { defineOcModule, type Oc } from './client/oc.ts';
import { attempt } from './client/reply.ts';
import { store } from './client/store.ts';
import { putNamed } from './client/workload.ts';

const apiVersion = 'image.openshift.io/v1';
const INSECURE = 'openshift.io/image.insecureRepository';

type Tag = { name: string; from: JsonObject };

export default defineOcModule(spec, async (args, oc) => {
  const name = args.image_name;
  const streams = new Objects(oc, 'imagestream', apiVersion);
  const found = await streams.find({ name });
  const [live] = found.objects;
  if (args.state === 'list') return withExists(found);
  const tag = tagOf(args);
  if (live && !args.force && !failedToImport(live, tag)) {
    if (!tagIn(live, 'spec', tag) && !tagIn(live, 'status', tag)) {
      oc.context.warn(`The ImageStream ${name} exists without the tag ${tag.name}. Give force to import it.`);
    }
    return withExists(found);
  }
  const { after } = await attempt(
    oc.command('import-image', `${name}:${tag.name}`, `--from=${tag.from.name}`, '--confirm'),
    async () => {
      const imports = await oc.cluster.findApi('ImageStreamImport', apiVersion);
      if (imports && !oc.context.checkMode) return importTag(oc, imports, name, live, tag);
      if (imports && live && same(tagIn(live, 'spec', tag)?.from, tag.from)) return predictReimport(oc, live, tag);
      if (!live) return store(oc, { apiVersion, kind: 'ImageStream', metadata: { name }, spec: { tags: [tag] } });
      return streams.edit(live, (draft) => {
        draft.spec ??= {};
        putNamed(objectAt(draft, 'spec'), 'tags', { ...tagIn(draft, 'spec', tag), ...tag });
      });
    },
  );
  return withExists(streams.found({ name }, [after]));
});

function tagOf({ registry_url, image_name, image_tag }: Arguments): Tag {
  const repository = [registry_url?.replace(/\/$/, ''), image_name].filter(Boolean).join('/');
  const from = { kind: 'DockerImage', name: image_tag ? `${repository}:${image_tag}` : repository };
  return { name: image_tag || 'latest', from };
}

/** Has the server fetch the image's description now, so that a missing image is an error. */
async function importTag(
  oc: Oc,
  imports: Api,
  name: string,
  before: KubeObject | undefined,
  tag: Tag,
): Promise<Stored> {
  const stored = tagIn(before, 'spec', tag);
  const insecure = before?.metadata.annotations?.[INSECURE] === 'true';
  const importPolicy = insecure ? { ...objectAt(stored, 'importPolicy'), insecure } : stored?.importPolicy;
  const referencePolicy = stored?.referencePolicy ?? { type: 'Source' };
  const answer = await imports.create({
    apiVersion,
    kind: 'ImageStreamImport',
    metadata: { name, namespace: oc.namespace },
    spec: { import: true, images: [{ from: tag.from, to: { name: tag.name }, importPolicy, referencePolicy }] },
  });
  const after = { ...objectAt(answer, 'status.import'), apiVersion, kind: 'ImageStream' };
  const state = (stream: KubeObject | undefined): JsonObject => ({
    from: tagIn(stream, 'spec', tag)?.from,
    image: imageOf(stream, tag),
  });
  // The server stores the stream and its tag even if the import fails.
  const outcome =
    isKubeObject(after) && oc.note({ changed: !same(state(before), state(after)) || !before, before, after });
  const [image] = objectsAt(answer, 'status.images');
  if (outcome && textAt(image, 'status.status') === 'Success') return outcome;
  throw new Error(
    `Could not import ${tag.from.name}: ${textAt(image, 'status.message') ?? 'the server gave no result'}`,
  );
}

/** Only an import asks the registry, and the server carries one out even as a dry run. */
function predictReimport(oc: Oc, live: KubeObject, tag: Tag): Stored {
  const changed = !imageOf(live, tag);
  if (!changed) oc.context.warn(`Check mode cannot tell whether the registry has a newer image for ${tag.from.name}.`);
  return oc.note({ changed, before: live, after: live });
}

function failedToImport(stream: KubeObject, tag: Tag): boolean {
  const conditions = objectsAt(tagIn(stream, 'status', tag), 'conditions');
  return !imageOf(stream, tag) && conditions.some(({ type, status }) => type === 'ImportSuccess' && status === 'False');
}

function imageOf(stream: KubeObject | undefined, tag: Tag): string | undefined {
  return textAt(objectsAt(tagIn(stream, 'status', tag), 'items')[0], 'image');
}

/** A tag has a `name` in the spec, and a `tag` in the status. */
function tagIn(stream: KubeObject | undefined, part: 'spec' | 'status', { name }: Tag): JsonObject | undefined {
  return objectsAt(stream, `${part}.tags`).find((entry) => (entry.name ?? entry.tag) === name);
}

function withExists({ objects, reply }: Found): object {
  return { ...reply, exists: objects.length > 0 };
}
