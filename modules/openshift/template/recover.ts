import { type KubeObject, own } from '../../kubernetes/model/object.ts';
import { definitionsIn } from '../../kubernetes/objects/load.ts';
import { isJsonObject, type Json, type JsonObject } from '../../values/json.ts';
import { decodedData } from '../client/inputs.ts';
import type { Oc } from '../client/oc.ts';
import type { Settled } from './parameters.ts';
import { renderTemplate } from './render.ts';

/** Surrounds a parameter's name where its value would go. No object's text has it. */
const MARK = '\0';

/** The values that an earlier run generated, read back from its objects, so that passwords do not change. */
export async function recoverGenerated(oc: Oc, template: JsonObject, settled: Settled): Promise<Map<string, string>> {
  const recovered = new Map<string, string>();
  const marks = Array.from(settled.generated.keys(), (name): [string, string] => [name, MARK + name + MARK]);
  for (const definition of definitionsIn(renderTemplate(template, new Map([...settled.values, ...marks])))) {
    if (recovered.size === marks.length) break;
    const { name, namespace = oc.namespace } = definition.metadata;
    if (!name || `${name}${namespace}`.includes(MARK)) continue;
    const api = await oc.cluster.findApi(definition.kind, definition.apiVersion);
    const live = await api?.get({ name, namespace });
    for (const [marked, stored] of live ? markedTexts(definition, withStringData(live)) : []) {
      for (const [parameter, value] of valuesIn(marked, stored, settled.generated)) {
        if (!recovered.has(parameter)) recovered.set(parameter, value);
      }
    }
  }
  return recovered;
}

/** Each text of a definition that has a mark, with the text that is stored in its place. */
function* markedTexts(marked: Json | undefined, stored: Json | undefined): Generator<[string, string]> {
  if (typeof marked === 'string') {
    if (marked.includes(MARK) && (typeof stored === 'string' || typeof stored === 'number'))
      yield [marked, String(stored)];
  } else if (isJsonObject(marked)) {
    for (const [key, item] of Object.entries(marked)) yield* markedTexts(item, own(stored, key));
  } else if (Array.isArray(marked) && Array.isArray(stored)) {
    for (const [index, item] of marked.entries()) {
      const name = own(item, 'name');
      yield* markedTexts(
        item,
        name === undefined ? stored[index] : stored.find((other) => own(other, 'name') === name),
      );
    }
  }
}

/** A value that stands alone is taken as it is. Amid other text, it is known by its length, which never varies. */
function valuesIn(marked: string, stored: string, fresh: ReadonlyMap<string, string>): [string, string][] {
  const parts = marked.split(MARK);
  if (parts.length === 3 && !parts[0] && !parts[2]) return stored ? [[parts[1] ?? '', stored]] : [];
  const values: [string, string][] = [];
  let offset = 0;
  for (const [index, part] of parts.entries()) {
    const isName = index % 2 === 1;
    const length = isName ? (fresh.get(part)?.length ?? 0) : part.length;
    const text = stored.slice(offset, offset + length);
    if (isName ? text.length < length : text !== part) return [];
    if (isName) values.push([part, text]);
    offset += length;
  }
  return values;
}

function withStringData(live: KubeObject): JsonObject {
  return live.kind === 'Secret' ? { ...live, stringData: decodedData(live) } : live;
}
