import { isJsonObject, type Json, type JsonObject } from '../../values/json.ts';
import { objectAt, objectsAt, own, textAt, textsAt, valueAt } from './object.ts';

const TRIGGERS = 'image.openshift.io/triggers';
const FIELD_PATH = /^(.+\.(?:containers|initContainers))\[(?:(\d+)|\?\(@\.name==["']([^"']+)["']\))\]\.image$/;
const CONTAINER_LISTS = ['spec.template.spec.containers', 'spec.template.spec.initContainers'];

/** One container, by its name or its place in a list. */
interface Triggered {
  readonly list: string;
  readonly selector: string | number;
}

/**
 * A definition with what OpenShift's image triggers have written to the stored object. Writing the definition's own
 * values back would start a rollout or a build on every run. With `whole`, what the definition lacks is not stored.
 */
export function keepTriggered<Definition extends JsonObject>(
  definition: Definition,
  live: JsonObject,
  whole = false,
): Definition {
  const current = (read: (object: JsonObject) => Json | undefined): Json | undefined =>
    read(definition) === undefined && !whole ? read(live) : read(definition);
  const isConfig = /^(?:apps|build)\.openshift\.io\//.test(String(live.apiVersion));
  const annotation = current((object) => own(valueAt(object, 'metadata.annotations'), TRIGGERS));
  if (!isConfig && !annotation) return definition;

  const kept = structuredClone(definition);
  const triggers = isConfig ? current((object) => valueAt(object, 'spec.triggers')) : undefined;
  for (const triggered of [...namedByTriggers(triggers), ...namedByAnnotation(annotation)]) {
    const [container, image] = [containerOf(kept, triggered), textAt(containerOf(live, triggered), 'image')];
    // A blank is a placeholder that no trigger has filled yet.
    if (container && image?.trim()) container.image = image;
  }
  if (isConfig) keepMarks(kept, live, 'imageChangeParams', 'lastTriggeredImage');
  if (isConfig) keepMarks(kept, live, 'imageChange', 'lastTriggeredImageID');
  return kept;
}

function namedByTriggers(triggers: Json | undefined): Triggered[] {
  return objectsAt({ triggers }, 'triggers')
    .filter(({ type }) => type === 'ImageChange')
    .flatMap((trigger) => textsAt(trigger, 'imageChangeParams.containerNames'))
    .flatMap((selector) => CONTAINER_LISTS.map((list) => ({ list, selector })));
}

function namedByAnnotation(annotation: Json | undefined): Triggered[] {
  let triggers: Json;
  try {
    triggers = JSON.parse(String(annotation));
  } catch {
    // OpenShift acts on no annotation that it cannot read.
    return [];
  }
  return objectsAt({ triggers }, 'triggers').flatMap(({ fieldPath, paused }) => {
    const [, list, index, name] = FIELD_PATH.exec(String(fieldPath)) ?? [];
    return list && paused !== true ? [{ list, selector: name ?? Number(index) }] : [];
  });
}

function containerOf(object: JsonObject, { list, selector }: Triggered): JsonObject | undefined {
  return objectsAt(object, list).find(({ name }, index) => name === selector || index === selector);
}

/** A trigger notes the image that it last acted on, and the server completes its `from`. */
function keepMarks(draft: JsonObject, live: JsonObject, field: string, mark: string): void {
  const settingsOf = (object: JsonObject): JsonObject[] =>
    objectsAt(object, 'spec.triggers')
      .map((trigger) => trigger[field])
      .filter(isJsonObject);
  const source = (settings: JsonObject): string =>
    `${textAt(settings, 'from.namespace') ?? textAt(live, 'metadata.namespace')}/${textAt(settings, 'from.name')}`;
  for (const settings of settingsOf(draft)) {
    const stored = settingsOf(live).find((candidate) => source(candidate) === source(settings));
    if (!stored) continue;
    if (stored[mark]) settings[mark] = stored[mark];
    if (settings.from) settings.from = { ...objectAt(stored, 'from'), ...objectAt(settings, 'from') };
  }
}
