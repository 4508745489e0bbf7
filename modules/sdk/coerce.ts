import { readBoolean } from '../values/boolean.ts';
import { numericValue } from '../values/equality.ts';
import { parseValue } from '../values/json-parse.ts';
import { str } from '../values/text.ts';
import { type Dict, Float, isDict, isInt, narrowInt, type Value } from '../values/value.ts';
import { loadYaml } from '../values/yaml/load.ts';
import type { JsonType } from './schema.ts';

/** Ansible's name for each type, and its conversion, which gives `undefined` where there is none. */
export const COERCIONS: Readonly<Record<JsonType, { name: string; convert: (value: Value) => Value | undefined }>> = {
  string: { name: 'str', convert: (value) => (value === null ? '' : str(value)) },
  boolean: { name: 'bool', convert: readBoolean },
  integer: { name: 'int', convert: toInt },
  number: { name: 'float', convert: toFloat },
  array: { name: 'list', convert: toList },
  object: { name: 'dict', convert: toDict },
};

function toInt(value: Value): Value | undefined {
  if (isInt(value)) return value;
  const whole = typeof value === 'string' ? /^\s*([-+]?\d+)(?:\.0*)?\s*$/.exec(value)?.[1] : undefined;
  if (whole !== undefined) return narrowInt(BigInt(whole));
  const number = numericValue(toFloat(value) ?? null);
  return Number.isSafeInteger(number) ? number : undefined;
}

function toFloat(value: Value): Value | undefined {
  const decimal = typeof value === 'string' && /^\s*[-+.\d][-+.\d_e]*\s*$/i.test(value);
  const number = Number(decimal ? value.replace(/(?<=\d)_(?=\d)/g, '') : numericValue(value));
  return Number.isNaN(number) ? undefined : new Float(number);
}

function toList(value: Value): Value | undefined {
  if (Array.isArray(value)) return value;
  if (typeof value === 'string') return value.split(',');
  return numericValue(value) === undefined ? undefined : [str(value)];
}

function toDict(value: Value): Value | undefined {
  if (typeof value !== 'string') return isDict(value) ? value : undefined;
  if (!value.startsWith('{')) return readPairs(value);
  // Text that is not JSON is Python's way of printing a dict, which reads as a YAML flow mapping.
  const pythonAsYaml = (): Value =>
    loadYaml({ name: 'dict', text: value.replace(/('(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")|\bNone\b/g, requote) });
  for (const read of [(): Value => parseValue(value), pythonAsYaml]) {
    try {
      const parsed = read();
      if (isDict(parsed)) return parsed;
    } catch {
      // The caller reports the argument and its type.
    }
  }
  return undefined;
}

function requote(_match: string, quoted?: string): string {
  if (quoted === undefined) return 'null';
  const body = quoted.slice(1, -1).replace(/\\.|"/g, (part) => ({ '"': '\\"', "\\'": "'" })[part] ?? part);
  return `"${body}"`;
}

/** `a=1, b="two words"` */
function readPairs(text: string): Dict | undefined {
  const pairs: Dict = new Map();
  for (const [field] of text.matchAll(/(?:\\.|"[^"]*"|'[^']*'|[^\s,])+/g)) {
    const plain = field.replace(/\\(.)|"([^"]*)"|'([^']*)'/g, '$1$2$3');
    const split = plain.indexOf('=');
    if (split < 0) return undefined;
    pairs.set(plain.slice(0, split), plain.slice(split + 1));
  }
  return pairs.size > 0 ? pairs : undefined;
}
