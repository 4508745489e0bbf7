import { basename } from 'node:path';
import { type Arguments, spec } from '#generated/specs/oc_secret.js';
import type { KubeObject } from '../kubernetes/model/object.ts';
import type { ModuleContext } from '../sdk/module.ts';
import { bytesOf, decodedData, deleteInputs, readInput, textsOf, uniqueEntries } from './client/inputs.ts';
import { manage } from './client/manage.ts';
import { Objects } from './client/objects.ts';
import { defineOcModule } from './client/oc.ts';
import { done } from './client/reply.ts';
import { applyCommand } from './client/store.ts';

export default defineOcModule(spec, (args, oc) =>
  manage(new Objects(oc, 'secrets', 'v1'), args, {
    define: () => secret(args, oc.context),
    update: args.force ? 'replace' : 'patch',
    listed: ({ objects, reply }) => ({
      ...reply,
      exists: objects.length > 0,
      decoded: args.decode ? decodedData(reply.results[0]) : {},
    }),
    stored: ({ reply }) => {
      if (args.delete_after) deleteInputs(args.files?.map(({ path }) => path) ?? [], oc.context);
      return oc.changed ? done(applyCommand(oc)) : reply.results[0];
    },
  }),
);

const IMPLIED_TYPES = new Map([
  ['.dockercfg', 'kubernetes.io/dockercfg'],
  ['.dockerconfigjson', 'kubernetes.io/dockerconfigjson'],
]);

function secret({ name, type, annotations, files = [], contents = [] }: Arguments, context: ModuleContext): KubeObject {
  const data = uniqueEntries([
    ...files.map(({ name, path }) => [name || basename(path), readInput(path, context).toString('base64')] as const),
    ...contents.map(({ path, data }) => [basename(path), bytesOf(data).toString('base64')] as const),
  ]);
  return {
    apiVersion: 'v1',
    kind: 'Secret',
    metadata: { name, annotations: textsOf(annotations) },
    type: type || IMPLIED_TYPES.get(Object.keys(data).join()),
    data,
  };
}
