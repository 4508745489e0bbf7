import { type Change, changeOf } from '../../kubernetes/client/change-set.ts';
import { ignoreStatus } from '../../kubernetes/client/errors.ts';
import type { Release, Revision } from '../../kubernetes/client/release.ts';
import { same } from '../../kubernetes/model/compare.ts';
import { foldStringData, withMetadata } from '../../kubernetes/model/content.ts';
import { isKubeObject, type KubeObject, own, textAt } from '../../kubernetes/model/object.ts';
import { groupOf } from '../../kubernetes/model/resource-type.ts';
import { InputError } from '../../values/errors.ts';
import { type Json, toJson } from '../../values/json.ts';
import { loadYamlDocuments } from '../../values/yaml/load.ts';
import { isInstalled } from './storage.ts';

/** The documents of a manifest. One that only Go's YAML can read stays text. */
export function documentsOf(manifest: string): Json[] {
  return manifest.split(/^---[ \t\r]*$/m).flatMap((text) => {
    try {
      const documents = loadYamlDocuments({ name: 'the manifest', text }, { manifest: true });
      return documents.filter((document) => document !== null).map(toJson);
    } catch (error) {
      if (error instanceof InputError) return [text];
      throw error;
    }
  });
}

/** A manifest's objects as the server would name and store them. `definitions` are CRDs that it may not have yet. */
export async function objectsOf(
  { cluster, namespace }: Release,
  manifest: string,
  definitions: readonly KubeObject[] = [],
): Promise<KubeObject[]> {
  const objects = documentsOf(manifest)
    .flatMap((document) => (textAt(document, 'kind')?.endsWith('List') && own(document, 'items')) || [document])
    .filter(isKubeObject);
  const clusterWide = [...objects, ...definitions]
    .filter((object) => textAt(object, 'spec.scope') === 'Cluster')
    .map((definition) => `${textAt(definition, 'spec.group')} ${textAt(definition, 'spec.names.kind')}`);
  return Promise.all(
    objects.map(async (object) => {
      const { kind, apiVersion = 'v1', metadata } = object;
      const api = await cluster.findApi(kind, apiVersion);
      const namespaced = api?.type.namespaced ?? !clusterWide.includes(`${groupOf(apiVersion)} ${kind}`);
      return foldStringData(
        withMetadata(object, { namespace: namespaced ? metadata.namespace || namespace : undefined }),
      );
    }),
  );
}

/** What differs between two revisions. `created` are objects that helm makes outside the manifest. */
export async function changesBetween(
  release: Release,
  [before, after]: readonly [Revision | undefined, Revision | undefined],
  created: readonly KubeObject[],
): Promise<Change[]> {
  const index = async (revision: Revision | undefined): Promise<Map<string, KubeObject>> => {
    const objects = isInstalled(revision) ? await objectsOf(release, revision.manifest, created) : [];
    return new Map(objects.map((object) => [identityOf(object), object]));
  };
  const [old, now] = [await index(before), await index(after)];
  const isKept = ({ metadata }: KubeObject): boolean => metadata.annotations?.['helm.sh/resource-policy'] === 'keep';
  return [
    ...created.filter((object) => !now.has(identityOf(object))).map((object) => [undefined, object]),
    ...[...now].map(([key, object]) => [old.get(key), object]),
    ...[...old].filter(([key, object]) => !now.has(key) && !isKept(object)).map(([, object]) => [object, undefined]),
  ]
    .filter(([from, to]) => !same(from, to))
    .map(([from, to]) => changeOf(release.cluster, from, to));
}

/** The object as the cluster has it. Helm's reads pass no follower, and neither does this. */
export async function liveObject({ cluster }: Release, object: KubeObject): Promise<KubeObject | undefined> {
  const api = object.metadata.name ? await cluster.findApi(object.kind, object.apiVersion) : undefined;
  const live = api && (await cluster.request({ path: api.path(object.metadata) }).catch(ignoreStatus(404)));
  return isKubeObject(live) ? live : undefined;
}

function identityOf({ apiVersion = 'v1', kind, metadata }: KubeObject): string {
  return `${groupOf(apiVersion)} ${kind} ${metadata.namespace} ${metadata.name}`;
}
