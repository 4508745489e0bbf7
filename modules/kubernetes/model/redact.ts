import { isJsonObject, type Json } from '../../values/json.ts';
import { own, textAt } from './object.ts';

export const MASK = '********';

// A patch that cannot be decoded comes back with the whole object, stored data included.
const QUOTED_DOCUMENT = /"(?:\{|map\[)(?:\\.|[^"\\])*"|\{Value:[^}]*\}/g;

/** The server's words about a Secret, without the values of these definitions, patches or stored states. */
export function redactMessage(message: string, ...documents: (Json | undefined)[]): string {
  const values = documents
    .flatMap(valuesIn)
    .flatMap((value) => [value, Buffer.from(value).toString('base64'), Buffer.from(value, 'base64').toString()])
    .flatMap((value) => [value.trim(), JSON.stringify(value).slice(1, -1)])
    // Masking a very short value would garble the message, and so give the value away.
    .filter((value) => value.length > 3)
    .sort((a, b) => b.length - a.length);
  return values.reduce((text, value) => text.replaceAll(value, MASK), message.replace(QUOTED_DOCUMENT, MASK));
}

function valuesIn(document: Json | undefined): string[] {
  if (!Array.isArray(document)) return ['data', 'stringData'].flatMap((field) => leaves(own(document, field)));
  const edits = document.filter((operation) => /^\/(?:data|stringData)\b/.test(textAt(operation, 'path') ?? ''));
  return edits.flatMap((operation) => leaves(own(operation, 'value')));
}

function leaves(value: Json | undefined): string[] {
  if (value === undefined || value === null) return [];
  return isJsonObject(value) ? Object.values(value).flatMap(leaves) : [String(value)];
}
