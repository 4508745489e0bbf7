import { InputError } from '../../../../modules/values/errors.ts';
import { dumpJson } from '../../../../modules/values/json-dump.ts';
import { repr, str } from '../../../../modules/values/text.ts';
import { isDict, isTruthy, type Value } from '../../../../modules/values/value.ts';
import { after } from '../../evaluate/pending.ts';
import { marked, SafeText, unmarked } from '../../marked-text.ts';
import { split } from '../../methods/string-operations.ts';
import { integer, iterate } from '../../operators/sequence.ts';
import { withSignature } from '../../signature.ts';
import { bytesOf, dictFrom, type Filters, keepingMarks } from '../arguments.ts';

const ESCAPES: Readonly<Record<string, string>> = {
  '&': '&amp;',
  '<': '&lt;',
  '>': '&gt;',
  '"': '&#34;',
  "'": '&#39;',
};

export function escapeHtml(value: Value): string {
  return str(value).replace(/[&<>"']/g, (character) => ESCAPES[character] ?? character);
}

/** Escapes a text, unless it is marked as safe. */
export function escaped(value: Value): SafeText {
  return value instanceof SafeText ? value : new SafeText(escapeHtml(unmarked(value)));
}

const escapeOnce = keepingMarks(
  withSignature({}, (input, _none, { values }) =>
    after(input instanceof SafeText ? input : values.force(input), escaped),
  ),
);

export const markupFilters: Filters = {
  escape: escapeOnce,
  e: escapeOnce,
  forceescape: withSignature({}, escaped),
  safe: withSignature({}, (input) => new SafeText(str(input))),
  striptags: withSignature({}, (input) => {
    const text = split(without(without(str(input), '<!--', '-->'), '<', '>'), null, -1).join(' ');
    return text.includes('&') ? import('entities/decode').then(({ decodeHTML }) => decodeHTML(text)) : text;
  }),
  xmlattr: withSignature({ autospace: true }, (input, { autospace }) => {
    const entries = [...dictFrom(marked(input), 'the input must be a dict')].filter(([, value]) => value !== null);
    const attributes = entries.map(([key, value]) => {
      if (/[\s/>=]/.test(str(key))) throw new InputError(`Invalid character in attribute name: ${repr(key)}`);
      return ` ${escapeHtml(key)}="${escaped(value)}"`;
    });
    return attributes.join('').slice(isTruthy(autospace) ? 0 : 1);
  }),
  tojson: withSignature({ indent: null }, (input, { indent }) => {
    const step = indent === null ? undefined : typeof indent === 'string' ? indent : integer(indent);
    const json = dumpJson(input, { sortKeys: true, indent: step });
    return new SafeText(json.replace(/[<>&']/g, (character) => `\\u00${character.charCodeAt(0).toString(16)}`));
  }),
  urlencode: withSignature({}, (input) => {
    if (!isDict(input) && !Array.isArray(input)) return percentEncode(input).replaceAll('%2F', '/');
    const pairs = (isDict(input) ? [...input] : input.map(iterate)).map((pair) => {
      if (pair.length !== 2) throw new InputError(`expected pairs, got an item of length ${pair.length}`);
      return pair.map(percentEncode).join('=');
    });
    return pairs.join('&').replaceAll('%20', '+');
  }),
};

function percentEncode(value: Value): string {
  return bytesOf(value)
    .toString('latin1')
    .replace(/[^\w.~-]/g, (byte) => `%${Buffer.from(byte, 'latin1').toString('hex').toUpperCase()}`);
}

/** The text without each part that runs from `opener` to `closer`. */
function without(text: string, opener: string, closer: string): string {
  let [kept, offset] = ['', 0];
  for (;;) {
    const start = text.indexOf(opener, offset);
    const end = start < 0 ? start : text.indexOf(closer, start);
    if (end < 0) return kept + text.slice(offset);
    kept += text.slice(offset, start);
    offset = end + closer.length;
  }
}
