import { resolve } from 'node:path';
import { type Arguments, spec } from '#generated/specs/oc_obj.js';
import { describeObject, type KubeObject } from '../kubernetes/model/object.ts';
import { definitionsIn, manifestsAt, readManifest } from '../kubernetes/objects/load.ts';
import { InputError } from '../values/errors.ts';
import { isJsonObject, type Json, type JsonObject, toDict } from '../values/json.ts';
import { deleteInputs } from './client/inputs.ts';
import { Objects } from './client/objects.ts';
import { defineOcModule, type Oc } from './client/oc.ts';
import { withValuesAt } from './client/paths.ts';
import { attempt } from './client/reply.ts';
import { applyCommand, store } from './client/store.ts';

export default defineOcModule(spec, async (args, oc) => {
  const objects = new Objects(oc, args.kind);
  if (args.state === 'list') return (await objects.find(args)).reply;
  if (args.state === 'absent') return objects.remove(args);

  const { name } = args;
  if (!name) throw new InputError('Please specify a name when state is present.');
  const document = args.content && documentOf(args.content);
  const hasPaths = isJsonObject(document) && Object.keys(document).some((key) => /[.[]/.test(key));
  const subject = await (hasPaths ? putPaths(objects, name, document) : storeAll(args, oc));
  const { reply } = objects.found({ name }, subject ? [subject] : []);
  return oc.changed ? reply : reply.results[0];
});

/** Stores every document, and gives the object that the task names. */
async function storeAll(args: Arguments, oc: Oc): Promise<KubeObject | undefined> {
  const files = (args.files ?? []).flatMap((path) => manifestsAt(resolve(oc.context.cwd, path)));
  const documents = args.content ? documentOf(args.content) : files.map((file) => readManifest(file, oc.context));
  // The kind may still be missing here, if one of the documents defines it.
  const type = await attempt(applyCommand(oc), async () => (await oc.cluster.findApi(args.kind))?.type);
  const definitions = definitionsIn(documents, { apiVersion: type?.apiVersion, kind: type?.kind });
  await checkDefinitions(definitions, args, oc);

  const update = args.force ? 'replace' : 'patch';
  const stored: KubeObject[] = [];
  for (const definition of definitions) stored.push((await store(oc, definition, update)).after);
  if (args.delete_after) deleteInputs(files, oc.context);

  const named = stored.filter(({ metadata }) => metadata.name === args.name);
  return named.find(({ kind }) => kind === type?.kind) ?? named[0] ?? stored[0];
}

async function putPaths(objects: Objects, name: string, paths: JsonObject): Promise<KubeObject> {
  const put = (draft: KubeObject): unknown => Object.assign(draft, withValuesAt(draft, toDict(paths)));
  return (await objects.edit(await objects.one(name), put)).after;
}

/** `content` is `{path, data}`, or the object itself. */
function documentOf(content: JsonObject): Json {
  return 'data' in content && !('kind' in content) ? (content.data ?? null) : content;
}

/** Checks every document before the first is stored. A lone one may leave its name to the task. */
async function checkDefinitions(
  definitions: KubeObject[],
  { name }: Arguments,
  { namespace, cluster }: Oc,
): Promise<void> {
  if (definitions.length === 0) throw new InputError('state is present, but neither files nor content holds an object');
  for (const { apiVersion, kind, metadata } of definitions) {
    if (definitions.length === 1) metadata.name ??= name;
    if (!metadata.name) throw new InputError(`One of the objects, a ${kind}, has no name`);
    const elsewhere = namespace && (metadata.namespace ?? namespace) !== namespace;
    if (elsewhere && (await cluster.findApi(kind, apiVersion))?.type.namespaced !== false) {
      throw new InputError(
        `${describeObject(kind, metadata)} is not in the task's namespace, ${namespace}. ` +
          `Give namespace: ${metadata.namespace}, or none to let each object name its own.`,
      );
    }
  }
}
