import { isUtf8 } from 'node:buffer';
import { type Arguments, spec } from '#generated/specs/oc_configmap.js';
import type { KubeObject } from '../kubernetes/model/object.ts';
import type { ModuleContext } from '../sdk/module.ts';
import { bytesOf, readInput, textsOf, uniqueEntries } from './client/inputs.ts';
import { manage } from './client/manage.ts';
import { Objects } from './client/objects.ts';
import { defineOcModule } from './client/oc.ts';

export default defineOcModule(spec, (args, oc) =>
  manage(new Objects(oc, 'configmap', 'v1'), args, { define: () => configMap(args, oc.context) }),
);

function configMap({ name, from_file, from_literal }: Arguments, context: ModuleContext): KubeObject {
  const object = { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name } };
  if (!from_file && !from_literal) return object;
  const entries = uniqueEntries([
    ...Object.entries(textsOf(from_file) ?? {}).map(([key, path]) => [key, readInput(path, context)] as const),
    ...Object.entries(textsOf(from_literal) ?? {}).map(([key, text]) => [key, bytesOf(text)] as const),
  ]);
  const field = (encoding: 'utf8' | 'base64'): Record<string, string> | null => {
    const own = Object.entries(entries).filter(([, bytes]) => isUtf8(bytes) === (encoding === 'utf8'));
    return own.length > 0 ? Object.fromEntries(own.map(([key, bytes]) => [key, bytes.toString(encoding)])) : null;
  };
  return { ...object, data: field('utf8'), binaryData: field('base64') };
}
