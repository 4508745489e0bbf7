import { parseValue } from '../../modules/values/json-parse.ts';
import type { Place } from '../../modules/values/place.ts';
import { isDict, type Value } from '../../modules/values/value.ts';
import { authored } from '../template/authored.ts';

const TOKEN = /'((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\.)*)"|[A-Za-z_]\w*|-?[\d.]+(?:e[-+]?\d+)?|,\s*(?=[\]})])|#.*|[()]/gi;
const AS_JSON: Readonly<Record<string, string>> = { True: 'true', False: 'false', None: 'null', '(': '[', ')': ']' };

/** A value in an INI inventory: a Python literal if it is one, so `True` is a boolean and `true` is text. */
export function pythonLiteral(text: string, place: Place): Value {
  const json = text.replace(TOKEN, (token, single?: string, double?: string) => {
    const quoted = single ?? double;
    if (quoted !== undefined) return `"${quoted.replace(/\\.|"/g, escapeForJson)}"`;
    if (/^[,#]/.test(token)) return '';
    return Object.hasOwn(AS_JSON, token) ? String(AS_JSON[token]) : /^[-\d.]/.test(token) ? token : '?';
  });
  try {
    return markTemplates(parseValue(json), place);
  } catch {
    return authored(text, place);
  }
}

/** Marks the text in plain data as the author's, so that its templates are rendered. */
export function markTemplates(value: Value, place?: Place): Value {
  if (typeof value === 'string') return authored(value, place);
  if (Array.isArray(value)) return value.map((item) => markTemplates(item, place));
  return isDict(value) ? new Map(Array.from(value, ([key, item]) => [key, markTemplates(item, place)])) : value;
}

function escapeForJson(part: string): string {
  if (part === '"' || part === "\\'") return part === '"' ? '\\"' : "'";
  return /^\\["\\nrtbfu]/.test(part) ? part : `\\${part}`;
}
