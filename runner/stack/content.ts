import { without } from '../../modules/kubernetes/model/compare.ts';
import { REVISION, withMetadata, writableContent } from '../../modules/kubernetes/model/content.ts';
import type { KubeObject } from '../../modules/kubernetes/model/object.ts';
import type { ResourceType } from '../../modules/kubernetes/model/resource-type.ts';

/** What a write can set, without what the server and its controllers keep for themselves. */
export function contentOf(object: KubeObject, type: ResourceType): KubeObject {
  const content = writableContent(object, type);
  const metadata = without(content.metadata, ['uid', 'deletionTimestamp', 'deletionGracePeriodSeconds']);
  return withoutAnnotations({ ...content, metadata }, (name) => name === REVISION);
}

export function withoutAnnotations(object: KubeObject, drops: (name: string) => boolean): KubeObject {
  const all = Object.entries(object.metadata.annotations ?? {});
  const kept = all.filter(([name]) => !drops(name));
  if (kept.length === all.length) return object;
  const bare = { ...object, metadata: without(object.metadata, ['annotations']) };
  return kept.length > 0 ? withMetadata(bare, { annotations: Object.fromEntries(kept) }) : bare;
}
