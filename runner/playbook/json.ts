import { parseValue } from '../../modules/values/json-parse.ts';
import type { Place, Source } from '../../modules/values/place.ts';
import { Float, isDict, type Value } from '../../modules/values/value.ts';

type ReadText = (text: string, place: Place) => Value;

/** Ansible reads a file as JSON if it is JSON. That differs from YAML 1.1 in one way: `1e3` is a number. */
export function jsonFloats(source: Source, otherwise: ReadText): ReadText {
  if (!isJson(source.text)) return otherwise;
  return (text, place) => (source.text[place.offset] === '"' ? otherwise(text, place) : new Float(Number(text)));
}

/** Whether a text is JSON in which Ansible's own encoder has marked a value. */
export function isMarkedJson(text: string): boolean {
  return /"__ansible_(unsafe|vault)"/.test(text) && isJson(text, parseValue);
}

/** Reads each text of parsed JSON. `{"__ansible_unsafe": TEXT}` is the plain text, and `__ansible_vault` a `!vault`. */
export function readMarks(value: Value, read: Record<'text' | 'vault', (text: string) => Value>): Value {
  if (typeof value === 'string') return read.text(value);
  if (Array.isArray(value)) return value.map((item) => readMarks(item, read));
  if (!isDict(value)) return value;
  const [unsafe, sealed] = [value.get('__ansible_unsafe'), value.get('__ansible_vault')];
  if (typeof unsafe === 'string') return unsafe;
  if (typeof sealed === 'string') return read.vault(sealed);
  return new Map(Array.from(value, ([key, item]) => [key, readMarks(item, read)]));
}

/** Python's JSON, unlike JavaScript's, has NaN and Infinity. */
function isJson(text: string, parse: (text: string) => unknown = JSON.parse): boolean {
  if (!/^\s*[[{]/.test(text)) return false;
  try {
    parse(text);
    return true;
  } catch {
    return false;
  }
}
