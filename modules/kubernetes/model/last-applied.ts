import { isJsonObject, type JsonObject, toValue } from '../../values/json.ts';
import { dumpJson } from '../../values/json-dump.ts';
import { parseJson } from '../../values/json-parse.ts';
import { same, without } from './compare.ts';
import { LAST_APPLIED, withMetadata, writableContent } from './content.ts';
import { APPLY, FIRST_APPLY } from './manners.ts';
import { mergeObject, rootOf } from './merge.ts';
import { isKubeObject, type KubeObject } from './object.ts';
import type { ResourceType } from './resource-type.ts';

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
  // Folding `stringData` in has hidden a `data: null` beside it.
  const stored = definition.data === null ? without(live, ['data']) : live;
  // Admission has added to a pod's containers, and nothing may be taken from them.
  const manner = previous || type.kind === 'Pod' ? APPLY : FIRST_APPLY;
  return mergeObject(stored, desired, rootOf(type, manner), last);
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
