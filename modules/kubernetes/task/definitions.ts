import { decodeFile } from '../../sdk/files/text.ts';
import type { ModuleContext } from '../../sdk/module.ts';
import { InputError } from '../../values/errors.ts';
import type { Json } from '../../values/json.ts';
import type { KubeObject } from '../model/object.ts';
import { definitionsIn, parseManifest, readManifest } from '../objects/load.ts';

/** The arguments of the fragments kubernetes-name and kubernetes-definition. */
export interface DefinitionArguments {
  readonly resource_definition?: Json | undefined;
  readonly src?: string | undefined;
  readonly api_version?: string | undefined;
  readonly kind?: string | undefined;
  readonly name?: string | undefined;
  readonly generate_name?: string | undefined;
  readonly namespace?: string | undefined;
}

/** The objects that a task means: those of its definition or file, else the one that its arguments name. */
export async function loadDefinitions(args: DefinitionArguments, context: ModuleContext): Promise<KubeObject[]> {
  const {
    src,
    resource_definition: given,
    api_version: apiVersion,
    generate_name: generateName,
    kind,
    name,
    namespace,
  } = args;
  const defaults = { apiVersion, kind, name, generateName, namespace };
  if (src) return definitionsIn(isUrl(src) ? await download(src, context) : readManifest(src, context), defaults);
  if (given === undefined && !kind)
    throw new InputError('one of the following is required: kind, resource_definition, src, template');
  const empty = !given || (Array.isArray(given) && given.length === 0);
  return definitionsIn(empty && kind && (name || given === undefined) ? {} : given, defaults);
}

export function isUrl(src: string): boolean {
  return /^https?:\/\//i.test(src);
}

async function download(url: string, { env, signal }: ModuleContext): Promise<Json[]> {
  const { fetchBytes, withoutCredentials } = await import('../../sdk/http/request.ts');
  const name = withoutCredentials(url);
  return parseManifest({ name, text: decodeFile(await fetchBytes(url, { env, signal }), name) });
}
