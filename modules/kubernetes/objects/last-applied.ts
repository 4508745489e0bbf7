import { isJsonObject, type JsonObject, toValue } from '../../values/json.ts';
import { dumpJson } from '../../values/json-dump.ts';
import { parseJson } from '../../values/json-parse.ts';
import type { ResourceType } from '../client/discovery.ts';
import { isKubeObject, type KubeObject, objectAt, textAt } from '../client/object.ts';
import { same, without } from './compare.ts';
import { LAST_APPLIED, withMetadata, writableContent } from './content.ts';
import { mergeObject, rootOf } from './merge.ts';

/** A definition with its own text in the annotation that `kubectl apply` also reads and writes. */
export function recordApplied(definition: KubeObject, live?: KubeObject): KubeObject {
  const [record, previous] = [recordOf(definition), live && lastApplied(live)];
  // Other tools spell the same record differently, which is no reason to write.
  const text =
    (previous && same(recordOf(previous), record) && live?.metadata.annotations?.[LAST_APPLIED]) ||
    dumpJson(toValue(record), { sortKeys: true, separators: [',', ':'] });
  return withMetadata(definition, { annotations: { ...definition.metadata.annotations, [LAST_APPLIED]: text } });
}

/** What a client-side apply makes of `live`: the definition merged in, and what it no longer has removed. */
export function applyTo(live: KubeObject, definition: KubeObject, type: ResourceType): JsonObject {
  const previous = lastApplied(live);
  const last = previous && writableContent(withMetadata(previous, { namespace: undefined, uid: undefined }), type);
  const desired = writableContent(recordApplied(definition, live), type);
  const merged = mergeObject(live, desired, rootOf(type, true), last);
  // The server filled in `rollingUpdate`, and would now refuse it.
  if (type.kind === 'Deployment' && textAt(desired, 'spec.strategy.type') === 'Recreate') {
    merged.spec = { ...objectAt(merged, 'spec'), strategy: objectAt(desired, 'spec.strategy') };
  }
  return merged;
}

function lastApplied(live: KubeObject): KubeObject | undefined {
  try {
    const parsed = parseJson(live.metadata.annotations?.[LAST_APPLIED] ?? 'null');
    return isKubeObject(parsed) ? parsed : undefined;
  } catch {
    // With a garbled record, nothing is known to have been dropped.
    return undefined;
  }
}

function recordOf(definition: KubeObject): JsonObject {
  const given = definition.metadata.annotations;
  const annotations = isJsonObject(given) ? without(given, [LAST_APPLIED]) : {};
  const kept = Object.keys(annotations).length > 0 ? annotations : undefined;
  return { ...definition, metadata: { ...definition.metadata, annotations: kept } };
}
