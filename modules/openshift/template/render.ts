import { objectAt, objectsAt } from '../../kubernetes/model/object.ts';
import { InputError } from '../../values/errors.ts';
import { isJsonObject, type Json, type JsonObject, toJson } from '../../values/json.ts';
import { parseJson } from '../../values/json-parse.ts';
import { str } from '../../values/text.ts';
import type { Value } from '../../values/value.ts';
import { textOf } from '../client/inputs.ts';

export type Parameters = ReadonlyMap<string, Value>;

/** A template's objects, with its parameters filled in and its labels added. */
export function renderTemplate(template: JsonObject, parameters: Parameters): JsonObject[] {
  const labels = fillObject(objectAt(template, 'labels'), parameters);
  const objects = objectsAt(template, 'objects');
  if (Array.isArray(template.objects) && objects.length < template.objects.length) {
    throw new InputError("each of a template's objects must be a dict");
  }
  return objects.map((written) => {
    const object = fillObject(written, parameters);
    const metadata = objectAt(object, 'metadata');
    // Only a namespace that comes from a parameter counts.
    if (!/\$\{\w+\}/.test(String(objectAt(written, 'metadata').namespace))) delete metadata.namespace;
    if (Object.keys(labels).length > 0) metadata.labels = { ...objectAt(metadata, 'labels'), ...labels };
    return { ...object, metadata };
  });
}

function fillObject(object: JsonObject, parameters: Parameters): JsonObject {
  return Object.fromEntries(
    Object.entries(object).map(([key, item]) => [fillText(key, parameters), fill(item ?? null, parameters)]),
  );
}

function fill(node: Json, parameters: Parameters): Json {
  if (Array.isArray(node)) return node.map((item) => fill(item, parameters));
  if (isJsonObject(node)) return fillObject(node, parameters);
  if (typeof node !== 'string') return node;
  const typed = parameters.get(/^\$\{\{(\w+)\}\}$/.exec(node)?.[1] ?? '');
  if (typed === undefined) return fillText(node, parameters);
  try {
    return typeof typed === 'string' ? parseJson(typed) : toJson(typed);
  } catch {
    // What is not JSON stays text.
    return str(typed);
  }
}

function fillText(text: string, parameters: Parameters): string {
  return text.replace(/\$\{(\w+)\}/g, (written, name: string) => {
    const value = parameters.get(name);
    return value === undefined ? written : textOf(value);
  });
}
