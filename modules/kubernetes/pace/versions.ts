import { hash } from 'node:crypto';
import { isJsonObject, type JsonObject } from '../../values/json.ts';
import { stringifyJson } from '../../values/json-dump.ts';
import type { Write } from '../client/change-set.ts';
import type { Api } from '../client/cluster.ts';
import { without } from '../model/compare.ts';
import { BOOKKEEPING } from '../model/content.ts';
import { type KubeObject, objectAt, textAt } from '../model/object.ts';

/** The annotations that controllers write for themselves. */
const MARKS = ['revision', 'revision-history', 'desired-replicas', 'max-replicas'].map(
  (name) => `deployment.kubernetes.io/${name}`,
);
const MAX_VERSIONS = 2000;
/** A longer list is a survey, and hashing it would cost more than it could save. */
const MAX_LISTED = 200;

/** A hash of what people wrote, for each version that the run has read. Oldest first. */
const versionsRead = (): Map<string, string> => new Map();

export function noteVersions({ cluster, type }: Api, objects: readonly KubeObject[]): void {
  // Without a status of its own, whatever moves in an object is content.
  if (!type.subresources.includes('status') || objects.length > MAX_LISTED) return;
  const versions = cluster.context.session.shared(versionsRead);
  for (const object of objects) {
    const key = keyOf(object, object.metadata.resourceVersion);
    const content = versions.get(key) ?? hashOf(object);
    versions.delete(key);
    versions.set(key, content);
  }
  for (const key of versions.keys()) {
    if (versions.size <= MAX_VERSIONS) break;
    versions.delete(key);
  }
}

/** Whether this run read that version of the object, and only the status and the controller's marks have moved since. */
export function isStillCurrent({ cluster }: Api, live: KubeObject, version: string): boolean {
  if (version === live.metadata.resourceVersion) return true;
  const content = cluster.context.session.shared(versionsRead).get(keyOf(live, version));
  return content !== undefined && content === hashOf(live);
}

/** A write that is pinned to such a version, moved on to the version that its task has just read. */
export function rebased(write: Write): Write {
  const { api, verb, before, body, subresource } = write;
  const pinned = textAt(body, 'metadata.resourceVersion');
  if (!pinned || !before || !isJsonObject(body) || subresource || verb === 'delete') return write;
  if (pinned === before.metadata.resourceVersion || !isStillCurrent(api, before, pinned)) return write;
  const { resourceVersion, managedFields, annotations = {} } = before.metadata;
  const metadata: JsonObject = { ...objectAt(body, 'metadata'), resourceVersion };
  // What the definition carries over from the older version must not take the controller's work back.
  if (metadata.managedFields) metadata.managedFields = managedFields;
  const stated = objectAt(metadata, 'annotations');
  for (const mark of MARKS) {
    if (mark in stated) metadata.annotations = { ...objectAt(metadata, 'annotations'), [mark]: annotations[mark] };
  }
  return { ...write, body: { ...body, metadata } };
}

function hashOf(object: KubeObject): string {
  const annotations = without(object.metadata.annotations ?? {}, MARKS);
  // A list and a read put `kind` and `apiVersion` in different places.
  const content = without(object, ['apiVersion', 'kind', 'metadata', 'status']);
  const metadata = without(object.metadata, [...BOOKKEEPING, 'annotations']);
  return hash('sha256', stringifyJson([content, metadata, annotations]), 'base64');
}

function keyOf({ apiVersion, metadata }: KubeObject, version: string | undefined): string {
  return `${apiVersion} ${metadata.uid} ${version}`;
}
