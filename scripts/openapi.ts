import type { Fetch } from '../modules/kubernetes/client/discovery.ts';
import { objectAt, objectsAt, textAt } from '../modules/kubernetes/model/object.ts';
import { isJsonObject, type Json, type JsonObject } from '../modules/values/json.ts';

/** The types of Kubernetes's own kinds, from its OpenAPI v3 documents, with only what `check` reads. */
export async function readKubernetesTypes(request: Fetch): Promise<JsonObject> {
  const [kinds, types]: [JsonObject, JsonObject] = [{}, {}];
  const paths = Object.keys(objectAt(await request({ path: '/openapi/v3' }), 'paths'));
  for (const path of paths.filter((name) => /^apis?\/(?:\w+\/|[\w.]+\.k8s\.io\/)?v\d\w*$/.test(name)).sort()) {
    const schemas = objectAt(await request({ path: `/openapi/v3/${path}` }), 'components.schemas');
    for (const [name, schema] of Object.entries(schemas).filter(([name]) => name.startsWith('io.k8s.'))) {
      types[shortName(name)] = reduce(schema);
      for (const { group, version, kind } of objectsAt(schema, 'x-kubernetes-group-version-kind')) {
        if (objectAt(schema, 'properties').metadata)
          kinds[`${group && `${group}/`}${version} ${kind}`] = shortName(name);
      }
    }
  }
  const version = await request({ path: '/version' });
  return { format: 1, kubernetes: `${textAt(version, 'major')}.${textAt(version, 'minor')}`, kinds, types };
}

function reduce(schema: Json | undefined): JsonObject {
  const [wrapped] = objectsAt(schema, 'allOf');
  const reference = textAt(wrapped ?? schema, '$ref');
  const { type, oneOf, properties, items, additionalProperties, enum: choices } = isJsonObject(schema) ? schema : {};
  if (reference) return { $ref: shortName(reference), enum: choices };
  return {
    type: oneOf ? objectsAt(schema, 'oneOf').map((choice) => choice.type ?? null) : type,
    properties: isJsonObject(properties)
      ? Object.fromEntries(Object.entries(properties).map(([name, field]) => [name, reduce(field)]))
      : undefined,
    items: items && reduce(items),
    additionalProperties: additionalProperties && reduce(additionalProperties),
    enum: choices,
  };
}

function shortName(name: string): string {
  return name.split('.').slice(-3).join('.');
}
