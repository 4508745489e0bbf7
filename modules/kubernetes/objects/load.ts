import { readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { statusOf } from '../../sdk/files/status.ts';
import type { ModuleContext } from '../../sdk/module.ts';
import { readSource } from '../../sdk/paths.ts';
import { InputError, messageOf } from '../../values/errors.ts';
import { isJsonObject, type Json, type JsonObject, toJson } from '../../values/json.ts';
import type { Source } from '../../values/place.ts';
import { loadYamlDocuments } from '../../values/yaml/load.ts';
import { type KubeObject, objectAt, textAt } from '../model/object.ts';
import { requireWellFormed } from '../model/well-formed.ts';

/** What a definition gets where it does not say. */
export interface Defaults {
  readonly apiVersion?: string | undefined;
  readonly kind?: string | undefined;
  readonly name?: string | undefined;
  readonly generateName?: string | undefined;
  readonly namespace?: string | undefined;
}

/** The documents of a YAML or JSON manifest, read as kubectl reads them. */
export function parseManifest(source: Source): Json[] {
  return loadYamlDocuments(source, { manifest: true }).map(toJson);
}

export function readManifest(path: string, { cwd }: Pick<ModuleContext, 'cwd'>): Json[] {
  let source: Source;
  try {
    source = readSource(resolve(cwd, path));
  } catch (error) {
    throw new InputError(`Failed to load resource definition: ${messageOf(error)}`);
  }
  return parseManifest(source);
}

/** The file itself or, as kubectl takes a folder, the manifests directly in it. */
export function manifestsAt(path: string): string[] {
  if (!statusOf(path, true)?.isDirectory()) return [path];
  const names = readdirSync(path).filter((name) => /\.(?:json|ya?ml)$/.test(name));
  return names.sort().map((name) => join(path, name));
}

/** The objects in a dict, YAML text, a List kind, or a list of any of these. Empty documents are skipped. */
export function definitionsIn(given: Json | undefined, defaults: Defaults = {}): KubeObject[] {
  return documentsIn(given, defaults).map(([document, inherited], index) => complete(document, inherited, index));
}

function documentsIn(given: Json | undefined, defaults: Defaults, parsed = false): [JsonObject, Defaults][] {
  if (given === undefined || given === null) return [];
  if (Array.isArray(given)) return given.flatMap((item) => documentsIn(item, defaults, parsed));
  if (typeof given === 'string' && !parsed) {
    return documentsIn(parseManifest({ name: 'definition', text: given }), defaults, true);
  }
  if (!isJsonObject(given)) {
    throw new InputError(`Failed to load resource definition: expected a mapping, got a ${typeof given}`);
  }
  const kind = textAt(given, 'kind') ?? defaults.kind;
  // A custom kind may end in List without being one.
  if (!kind?.endsWith('List') || !(kind === 'List' || 'items' in given)) return [[given, defaults]];
  const apiVersion = textAt(given, 'apiVersion') ?? defaults.apiVersion;
  return documentsIn(given.items, { ...defaults, apiVersion, kind: kind.slice(0, -4) || undefined }, true);
}

function complete(document: JsonObject, defaults: Defaults, index: number): KubeObject {
  const kind = textAt(document, 'kind') ?? defaults.kind;
  if (!kind) throw new InputError(`Failed to load resource definition: object ${index + 1} has no kind`);
  if (!isJsonObject(document.metadata ?? {})) {
    throw new InputError(`Failed to load resource definition: the metadata of object ${index + 1} is not a mapping`);
  }
  // This may be encoded before it is sent, and so before the client would look.
  requireWellFormed(document.stringData, `${kind}.stringData`);
  const metadata: KubeObject['metadata'] = { ...objectAt(document, 'metadata') };
  for (const field of ['name', 'generateName', 'namespace'] as const) {
    metadata[field] = textAt(metadata, field) ?? (defaults[field] || undefined);
  }
  return { ...document, apiVersion: textAt(document, 'apiVersion') ?? defaults.apiVersion ?? 'v1', kind, metadata };
}
