import { isUtf8 } from 'node:buffer';

const ESCAPED = 0xdc00;
/** A run of characters in UTF-8, or else one byte, in text that was read as Latin-1. */
const UTF8_RUN =
  /((?:[\xc2-\xdf]|\xe0[\xa0-\xbf]|[\xe1-\xec\xee\xef][\x80-\xbf]|\xed[\x80-\x9f]|\xf0[\x90-\xbf][\x80-\xbf]|[\xf1-\xf3][\x80-\xbf]{2}|\xf4[\x80-\x8f][\x80-\xbf])[\x80-\xbf])|[\x80-\xff]/g;

/** Text that gives the same bytes when it is written. */
export function decodeUtf8(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString();
  return bytes
    .toString('latin1')
    .replace(UTF8_RUN, (part, valid) =>
      valid ? Buffer.from(part, 'latin1').toString() : escapeByte(part.charCodeAt(0)),
    );
}

/** As in Python, U+DC00 plus a byte stands for a byte that is no character. */
export function escapeByte(byte: number): string {
  return String.fromCharCode(ESCAPED + byte);
}
