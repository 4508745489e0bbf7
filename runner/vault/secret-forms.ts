import { isUtf8 } from 'node:buffer';
import { repr } from '../../modules/values/text.ts';

/** Masking a shorter text would garble the output, and so give the secret away. */
export const SHORTEST_SECRET = 4;
/** The shortest line or encoding of a secret that is masked by itself. */
const SHORTEST_PART = 8;

/** The texts in which a secret may be printed: decoded, trimmed, line by line, quoted, in a URL and in base64. */
export function formsOf(secret: string): string[] {
  const wholes = new Set([secret, ...decoded(secret)].flatMap((text) => [text, text.trim()]));
  return [...wholes]
    .filter((text) => text.length >= SHORTEST_SECRET)
    .flatMap((text) => [
      text,
      ...quoted(text),
      ...[...lines(text), ...unescaped(text), ...inBase64(text)].filter(isLongEnough),
    ]);
}

function decoded(text: string): string[] {
  const digits = text.replace(/\s/g, '');
  const bytes = Buffer.from(digits, 'base64');
  return isUtf8(bytes) && bytes.toString('base64') === digits ? [bytes.toString()] : [];
}

/** As JSON, Python, YAML, a shell and a URL write it. */
function quoted(text: string): string[] {
  const json = JSON.stringify(text).slice(1, -1);
  const inUrl = Array.from(Buffer.from(text), (byte) => {
    const character = String.fromCharCode(byte);
    return /[\w.~-]/.test(character) ? character : `%${byte.toString(16).toUpperCase().padStart(2, '0')}`;
  }).join('');
  return [
    json,
    json.replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`),
    repr(text).slice(1, -1),
    text.replaceAll("'", "''"),
    text.replaceAll("'", `'"'"'`),
    inUrl,
    inUrl.replaceAll('%2F', '/'),
    inUrl.replaceAll('%20', '+'),
  ];
}

/** What is left as it is, however a program escapes the rest. */
function unescaped(text: string): string[] {
  return text.includes('\n') ? [] : text.split(/[\\'"]|[^ -~]/);
}

/** A file of secrets is indented, or parsed, on its way to the output. */
function lines(text: string): string[] {
  return text
    .split('\n')
    .map((line) => line.trim())
    .flatMap((line) => [line, /^["']?[\w.-]+["']?\s*(?::\s|=)\s*["']?(.*?)["']?,?$/.exec(line)?.[1] ?? '']);
}

/** Inside a longer text, such as `user:secret`, the digits depend on the number of bytes before it. */
function inBase64(text: string): string[] {
  const bytes = Buffer.from(text);
  const within = [0, 1, 2].map((before) =>
    Buffer.concat([Buffer.alloc(before), bytes])
      .toString('base64')
      .slice(Math.ceil((before * 4) / 3), Math.floor(((before + bytes.length) * 4) / 3)),
  );
  return [bytes.toString('base64'), ...within];
}

function isLongEnough(part: string): boolean {
  return part.length >= SHORTEST_PART;
}
