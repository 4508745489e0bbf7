import { type Arguments, spec } from '#generated/specs/oc_edit.js';
import { covers } from '../kubernetes/model/compare.ts';
import { withMetadata, writableContent } from '../kubernetes/model/content.ts';
import type { KubeObject } from '../kubernetes/model/object.ts';
import type { Stored } from '../kubernetes/model/outcome.ts';
import { definitionsIn, readManifest } from '../kubernetes/objects/load.ts';
import { patchTo, updateObject } from '../kubernetes/objects/update.ts';
import { InputError } from '../values/errors.ts';
import { toValue } from '../values/json.ts';
import { checkEdit, Editor } from '../yedit/editor.ts';
import { Objects } from './client/objects.ts';
import { defineOcModule, type Oc } from './client/oc.ts';
import { asKubeObject, requirePath, withValuesAt } from './client/paths.ts';
import { attempt } from './client/reply.ts';
import { forceTo, store } from './client/store.ts';

export default defineOcModule(spec, async (args, oc) => {
  const { name, file_name } = args;
  const objects = new Objects(oc, args.kind);
  const live = await objects.one(name);
  const { changed, after } = await attempt(objects.command('patch', { name }), () =>
    file_name ? storeEditedFile(file_name, live, args, oc) : editLive(objects, live, args),
  );
  return changed ? objects.found({ name }, [after]).reply : { returncode: 0, updated: false };
});

async function editLive(objects: Objects, first: KubeObject, args: Arguments): Promise<Stored> {
  const api = await objects.api();
  const outcome = await updateObject(api, first.metadata, { live: first }, async ({ live, doubted }) => {
    // The answer to a write was lost. If that write landed, an append must not be made again.
    if (doubted && covers(live, writableContent(edited(doubted, args, objects.oc), api.type))) return live;
    const wanted = edited(live, args, objects.oc);
    return args.force ? forceTo(api, live, wanted, wanted) : patchTo(api, live, wanted);
  });
  return objects.oc.note(outcome);
}

function storeEditedFile(path: string, live: KubeObject, args: Arguments, oc: Oc): Promise<Stored> {
  const { name, namespace } = live.metadata;
  const [definition, other] = definitionsIn(readManifest(path, oc.context), { kind: live.kind, name });
  if (other || definition?.kind !== live.kind || definition.metadata.name !== name) {
    throw new InputError(`${path} must hold the ${live.kind} ${name} and nothing else`);
  }
  return store(oc, withMetadata(edited(definition, args, oc), { namespace }), args.force ? 'replace' : 'patch');
}

function edited(object: KubeObject, { content, edits = [], separator }: Arguments, oc: Oc): KubeObject {
  if (content) return withValuesAt(object, content, separator);
  for (const { key } of edits) requirePath(key, separator);
  const editor = new Editor(toValue(object), undefined, separator, oc.context);
  editor.edit(edits.map((edit) => checkEdit(edit, oc.context)));
  return asKubeObject(editor.data);
}
