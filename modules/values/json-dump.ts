import { compareText, numericValue } from './equality.ts';
import { jsonKey, toValue } from './json.ts';
import { floatText } from './text.ts';
import { Float, isDict, type Value } from './value.ts';

export interface JsonStyle {
  /** Spaces, or the text, for each level. Without it the result is one line. */
  readonly indent?: number | string | undefined;
  readonly sortKeys?: boolean | undefined;
  /** Escape all that is not ASCII. On unless turned off, as in Python. */
  readonly ensureAscii?: boolean | undefined;
  /** Between items, and between a key and its value. */
  readonly separators?: readonly [string, string] | undefined;
}

/** Python's `json.dumps`, byte for byte. */
export function dumpJson(root: Value, style: JsonStyle = {}): string {
  const step = typeof style.indent === 'number' ? ' '.repeat(Math.max(style.indent, 0)) : style.indent;
  const [comma, colon] = style.separators ?? [step === undefined ? ', ' : ',', ': '];
  const quote = style.ensureAscii === false ? JSON.stringify : quoteAscii;

  const write = (value: Value, margin: string): string => {
    if (typeof value === 'string') return quote(value);
    if (typeof value !== 'object' || value === null) return String(value);
    if (value instanceof Float) return Number.isFinite(value.value) ? floatText(value.value) : String(value.value);
    const inner = margin + (step ?? '');
    const join = (parts: string[]): string => (parts.length === 0 ? '' : inner + parts.join(comma + inner) + margin);
    if (Array.isArray(value)) return `[${join(value.map((item) => write(item, inner)))}]`;
    if (!isDict(value)) return write(value.serialize(), margin);
    const entries = [...value];
    if (style.sortKeys) entries.sort(([a], [b]) => compareKeys(a, b));
    return `{${join(entries.map(([key, item]) => quote(jsonKey(key)) + colon + write(item, inner)))}}`;
  };
  return write(root, step === undefined ? '' : '\n');
}

/** Compact JSON of plain data, which may hold a `bigint` or Python's values. */
export function stringifyJson(data: unknown): string {
  return dumpJson(toValue(data), { separators: [',', ':'], ensureAscii: false });
}

function quoteAscii(text: string): string {
  return JSON.stringify(text).replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

export function compareKeys(left: Value, right: Value): number {
  const [a, b] = [numericValue(left), numericValue(right)];
  return a !== undefined && b !== undefined ? Number(a) - Number(b) : compareText(jsonKey(left), jsonKey(right));
}
