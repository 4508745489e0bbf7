import { EVENT_ID, getScalarValue, SCALAR_STYLE } from '#generated/yaml-parser.js';
import { decodeFile } from '../../sdk/files/text.ts';
import { describeError, InputError } from '../../values/errors.ts';
import { isJsonObject, type JsonObject, toJson } from '../../values/json.ts';
import type { NodeEvent } from '../../values/yaml/compose.ts';
import { loadYamlDocuments } from '../../values/yaml/load.ts';
import { layOver } from './layers.ts';

export interface Reading {
  readonly values: JsonObject;
  /** Whether helm is sure to read the same. If not, only helm can say what the values are. */
  readonly sure: boolean;
  /** Why it could not be read here at all. */
  readonly problem?: string;
}

/** Unquoted forms that Go's YAML and Ansible's read differently: `y`, `1e3`, `0o17`, `089`, `1:30` and their like. */
const DISPUTED = /^(?:[yn]|[-+]?(?:[\d_.]+e[-+]?\d+|0[\dbox_][\da-f_]*|\d[\d_]*(?::\d+)+[.\d_]*)|[-+]\.\d+)$/i;

/** A YAML mapping that helm will also read. Whether anything is wrong with it is for helm to say. */
export function readMapping(bytes: Uint8Array, name = 'the file'): Reading {
  try {
    const text = decodeFile(bytes, name);
    let sure = true;
    const onNode = (event: NodeEvent): void => {
      if (event.type !== EVENT_ID.SCALAR || event.style !== SCALAR_STYLE.PLAIN) return;
      if (DISPUTED.test(getScalarValue(text, event))) sure = false;
    };
    const documents = loadYamlDocuments({ name, text }, { manifest: true, onNode }).map(toJson);
    // Helm's versions differ on a file of several documents.
    const simple = documents.length <= 1 && documents.every((document) => document === null || isJsonObject(document));
    return { values: documents.filter(isJsonObject).reduce(layOver, {}), sure: sure && simple };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { values: {}, sure: false, problem: describeError(error) };
  }
}
