import { type Arguments, spec } from '#generated/specs/oc_image.js';
import type { Api } from '../kubernetes/client/cluster.ts';
import { same } from '../kubernetes/model/compare.ts';
import { isKubeObject, type KubeObject, objectAt, objectsAt, textAt } from '../kubernetes/model/object.ts';
import type { Stored } from '../kubernetes/model/outcome.ts';
import type { JsonObject } from '../values/json.ts';
import { type Found, Objects } from './client/objects.ts';
import { defineOcModule } from './client/oc.ts';
import { attempt } from './client/reply.ts';
import { store } from './client/store.ts';
import { putNamed } from './client/workload.ts';

const apiVersion = 'image.openshift.io/v1';

type Tag = { name: string; from: JsonObject };

export default defineOcModule(spec, async (args, oc) => {
  const name = args.image_name;
  const streams = new Objects(oc, 'imagestream', apiVersion);
  const found = await streams.find({ name });
  const [live] = found.objects;
  if (args.state === 'list') return withExists(found);
  const tag = tagOf(args);
  if (live && !args.force) {
    if (!tagIn(live, 'spec', tag) && !tagIn(live, 'status', tag)) {
      oc.context.warn(`The ImageStream ${name} exists without the tag ${tag.name}. Give force to import it.`);
    }
    return withExists(found);
  }
  const { after } = await attempt(
    oc.command('import-image', `${name}:${tag.name}`, `--from=${tag.from.name}`, '--confirm'),
    async () => {
      const imports = oc.context.checkMode ? undefined : await oc.cluster.findApi('ImageStreamImport', apiVersion);
      if (imports) return oc.note(await importTag(imports, { name, namespace: oc.namespace }, live, tag));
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
  imports: Api,
  metadata: KubeObject['metadata'],
  before: KubeObject | undefined,
  tag: Tag,
): Promise<Stored> {
  const { importPolicy, referencePolicy = { type: 'Source' } } = tagIn(before, 'spec', tag) ?? {};
  const images = [{ from: tag.from, to: { name: tag.name }, importPolicy, referencePolicy }];
  const answer = await imports.create({
    apiVersion,
    kind: 'ImageStreamImport',
    metadata,
    spec: { import: true, images },
  });
  const [image] = objectsAt(answer, 'status.images');
  const after = { ...objectAt(answer, 'status.import'), apiVersion, kind: 'ImageStream' };
  if (textAt(image, 'status.status') !== 'Success' || !isKubeObject(after)) {
    throw new Error(
      `Could not import ${tag.from.name}: ${textAt(image, 'status.message') ?? 'the server gave no result'}`,
    );
  }
  const state = (stream: KubeObject | undefined): JsonObject => ({
    from: tagIn(stream, 'spec', tag)?.from,
    image: objectsAt(tagIn(stream, 'status', tag), 'items')[0]?.image,
  });
  return { changed: !before || !same(state(before), state(after)), before, after };
}

/** A tag has a `name` in the spec, and a `tag` in the status. */
function tagIn(stream: KubeObject | undefined, part: 'spec' | 'status', { name }: Tag): JsonObject | undefined {
  return objectsAt(stream, `${part}.tags`).find((entry) => (entry.name ?? entry.tag) === name);
}

function withExists({ objects, reply }: Found): object {
  return { ...reply, exists: objects.length > 0 };
}
