import { parseValue } from '../../modules/values/json-parse.ts';
import type { Place } from '../../modules/values/place.ts';
import type { Value } from '../../modules/values/value.ts';
import { readMarks } from '../playbook/json.ts';
import type { Author } from '../template/trust.ts';

const TOKEN = /'((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\.)*)"|[A-Za-z_]\w*|-?[\d.]+(?:e[-+]?\d+)?|,\s*(?=[\]})])|#.*|[()]/gi;
const AS_JSON: Readonly<Record<string, string>> = { True: 'true', False: 'false', None: 'null', '(': '[', ')': ']' };

/** A value in an INI inventory: a Python literal if it is one, so `True` is a boolean and `true` is text. */
export function pythonLiteral(text: string, place: Place, author: Author): Value {
  const json = text.replace(TOKEN, (token, single?: string, double?: string) => {
    const quoted = single ?? double;
    if (quoted !== undefined) return `"${quoted.replace(/\\.|"/g, escapeForJson)}"`;
    if (/^[,#]/.test(token)) return '';
    return Object.hasOwn(AS_JSON, token) ? String(AS_JSON[token]) : /^[-\d.]/.test(token) ? token : '?';
  });
  try {
    return readMarks(parseValue(json), { text: (part) => author(part, place), vault: (sealed) => sealed });
  } catch {
    return author(text, place);
  }
}

function escapeForJson(part: string): string {
  if (part === '"' || part === "\\'") return part === '"' ? '\\"' : "'";
  return /^\\["\\nrtbfu]/.test(part) ? part : `\\${part}`;
}
