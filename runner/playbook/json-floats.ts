import type { Place, Source } from '../../modules/values/place.ts';
import { Float, type Value } from '../../modules/values/value.ts';

type ReadText = (text: string, place: Place) => Value;

/** Ansible reads a file as JSON if it is JSON. That differs from YAML 1.1 in one way: `1e3` is a number. */
export function jsonFloats(source: Source, otherwise: ReadText): ReadText {
  if (!isJson(source.text)) return otherwise;
  return (text, place) => (source.text[place.offset] === '"' ? otherwise(text, place) : new Float(Number(text)));
}

function isJson(text: string): boolean {
  if (!/^\s*[[{]/.test(text)) return false;
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}
