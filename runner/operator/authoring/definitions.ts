import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isKubeObject, type KubeObject, textAt } from '../../../modules/kubernetes/model/object.ts';
import { readSource } from '../../../modules/sdk/paths.ts';
import { InputError } from '../../../modules/values/errors.ts';
import { toJson } from '../../../modules/values/json.ts';
import { loadYamlDocuments } from '../../../modules/values/yaml/load.ts';
import { isFolder } from '../../playbook/paths.ts';

/** Where operator-sdk puts them, now and formerly. Every CRD in these is the project's. */
const USUAL_FOLDERS = ['config/crd/bases', 'deploy/crds', 'crds'];
const NOT_SEARCHED = /^(\.|(node_modules|templates|vendor)$)/;
const MAX_DEPTH = 4;

/** A project's CRDs: those in the usual folders, and from elsewhere those of `groups`. The nearest of a name wins. */
export function projectDefinitions(project: string, groups: readonly string[]): KubeObject[] {
  const usual = USUAL_FOLDERS.flatMap((folder) => yamlFiles([join(project, folder)], 0)).flatMap(definitionsIn);
  const others = yamlFiles([project], MAX_DEPTH)
    .flatMap(definitionsUnlessTemplate)
    .filter((definition) => groups.includes(textAt(definition, 'spec.group') ?? ''));
  return [
    ...new Map([...usual, ...others].reverse().map((definition) => [definition.metadata.name, definition])).values(),
  ];
}

/** Level by level. */
function yamlFiles(folders: readonly string[], depth: number): string[] {
  const entries = folders.filter(isFolder).flatMap((folder) =>
    readdirSync(folder, { withFileTypes: true })
      .filter(({ name }) => !NOT_SEARCHED.test(name))
      .map((entry) => ({ entry, path: join(folder, entry.name) })),
  );
  const inner = entries.filter(({ entry }) => entry.isDirectory()).map(({ path }) => path);
  const files = entries
    .filter(({ entry }) => entry.isFile() && /\.(ya?ml|json)$/.test(entry.name))
    .map(({ path }) => path);
  return [...files, ...(depth > 0 ? yamlFiles(inner, depth - 1) : [])];
}

/** A patch of kustomize's has no `names`. */
function definitionsIn(path: string): KubeObject[] {
  if (!readFileSync(path).includes('CustomResourceDefinition')) return [];
  return loadYamlDocuments(readSource(path), { manifest: true })
    .map(toJson)
    .filter(isKubeObject)
    .filter((object) => object.apiVersion === 'apiextensions.k8s.io/v1' && textAt(object, 'spec.names.kind'));
}

function definitionsUnlessTemplate(path: string): KubeObject[] {
  try {
    return definitionsIn(path);
  } catch (error) {
    if (error instanceof InputError) return [];
    throw error;
  }
}
