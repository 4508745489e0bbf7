import { isUtf8 } from 'node:buffer';
import { InputError } from './place.ts';

interface Codec {
  encode(text: string): Buffer;
  decode(bytes: Buffer): string;
}

/** Text as bytes, in an encoding that has Python's name. */
export function encodeText(text: string, encoding = 'utf-8'): Buffer {
  return codec(encoding).encode(text);
}

/** Bytes as text. As with Python's `surrogateescape`, a byte that is not valid UTF-8 survives `encodeText`. */
export function decodeText(bytes: Buffer, encoding = 'utf-8'): string {
  return codec(encoding).decode(bytes);
}

const ESCAPED_BYTE = /([\udc80-\udcff])/u;
const UTF8_RUN = /[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|[\xf0-\xf4][\x80-\xbf]{3}|[\x80-\xff]/g;

const utf8: Codec = {
  encode: (text) =>
    ESCAPED_BYTE.test(text)
      ? Buffer.concat(text.split(ESCAPED_BYTE).map((part, index) => Buffer.from(part, index % 2 ? 'latin1' : 'utf8')))
      : Buffer.from(text),
  decode: (bytes) =>
    isUtf8(bytes)
      ? bytes.toString()
      : bytes.toString('latin1').replace(UTF8_RUN, (run) => {
          const part = Buffer.from(run, 'latin1');
          return isUtf8(part) ? part.toString() : escapeBytes(run);
        }),
};

const littleEndian: Codec = {
  encode: (text) => Buffer.from(text, 'utf16le'),
  decode: (bytes) => bytes.toString('utf16le'),
};

const bigEndian: Codec = {
  encode: (text) => littleEndian.encode(text).swap16(),
  decode: (bytes) => new TextDecoder('utf-16be', { ignoreBOM: true }).decode(bytes),
};

const CODECS = new Map<string, Codec>([
  ['utf8', utf8],
  ['utf8sig', marked(utf8)],
  ['utf16', marked(littleEndian, bigEndian)],
  ['utf16le', littleEndian],
  ['utf16be', bigEndian],
  ['ascii', singleByte('ascii', 0x80)],
  ['usascii', singleByte('ascii', 0x80)],
  ['latin1', singleByte('latin-1', 0x100)],
  ['iso88591', singleByte('latin-1', 0x100)],
]);

function codec(encoding: string): Codec {
  return CODECS.get(encoding.toLowerCase().replace(/[-_ ]/g, '')) ?? legacy(encoding);
}

/** The first codec with a byte-order mark. The mark that is read may choose another. */
function marked(usual: Codec, other = usual): Codec {
  return {
    encode: (text) => usual.encode(`\ufeff${text}`),
    decode: (bytes) => {
      const chosen = other.decode(bytes.subarray(0, 2)) === '\ufeff' ? other : usual;
      return chosen.decode(bytes).replace(/^\ufeff/, '');
    },
  };
}

function singleByte(name: string, size: number): Codec {
  return {
    encode: (text) => {
      const position = [...text].findIndex((character) => character.charCodeAt(0) >= size);
      if (position >= 0) throw new InputError(`'${name}' codec can't encode the character in position ${position}`);
      return Buffer.from(text, 'latin1');
    },
    decode: (bytes) => bytes.toString('latin1').replace(/[\x80-\xff]/g, size > 0x80 ? String : escapeBytes),
  };
}

/** Node reads many more encodings than it writes. */
function legacy(encoding: string): Codec {
  try {
    const decoder = new TextDecoder(encoding.replaceAll('_', '-'));
    return {
      encode: () => {
        throw new InputError(`playshift can read the encoding ${encoding}, but not write it`);
      },
      decode: (bytes) => decoder.decode(bytes),
    };
  } catch {
    throw new InputError(`unknown encoding: ${encoding}`);
  }
}

function escapeBytes(run: string): string {
  return Array.from(run, (byte) => String.fromCharCode(0xdc00 + byte.charCodeAt(0))).join('');
}
