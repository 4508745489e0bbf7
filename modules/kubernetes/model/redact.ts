import type { Json } from '../../values/json.ts';
import { objectAt } from './object.ts';

export const MASK = '********';

// A patch that cannot be decoded comes back with the whole object, stored data included.
const QUOTED_DOCUMENT = /"(?:\{|map\[)(?:\\.|[^"\\])*"|\{Value:[^}]*\}/g;

/** The server's complaint about a Secret, without the values that it quotes. */
export function redactMessage(message: string, sent: Json | undefined): string {
  const values = ['data', 'stringData']
    .flatMap((field) => Object.values(objectAt(sent, field)))
    .map(String)
    // Masking a very short value would garble the message, and so give the value away.
    .filter((value) => value.length > 3 && value !== 'null');
  return values.reduce((text, value) => text.replaceAll(value, MASK), message.replace(QUOTED_DOCUMENT, MASK));
}
