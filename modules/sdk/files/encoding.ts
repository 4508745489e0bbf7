import { InputError } from '../../values/errors.ts';
import { decodeUtf8, escapeByte } from '../../values/utf8.ts';

/** Decoding and then encoding gives the same bytes: as in Python, a byte that is no character is U+DC00 plus the byte. */
export interface Codec {
  decode(bytes: Buffer): string;
  encode(text: string): Buffer;
}

const MARK = '\ufeff';

const UTF8: Codec = {
  decode: decodeUtf8,
  encode: (text) =>
    Buffer.concat(
      text.split(/([\udc80-\udcff]+)/u).map((part, index) => Buffer.from(part, index % 2 ? 'latin1' : 'utf8')),
    ),
};
const UTF16_LE: Codec = {
  decode: (bytes) => evenBytes(bytes).toString('utf16le'),
  encode: (text) => Buffer.from(text, 'utf16le'),
};
const UTF16_BE: Codec = {
  decode: (bytes) => UTF16_LE.decode(Buffer.from(evenBytes(bytes)).swap16()),
  encode: (text) => UTF16_LE.encode(text).swap16(),
};

/** The codec for one file, by any of Python's usual names: UTF-8, UTF-16, and those with one byte to a character. */
export function codecFor(name: string): Codec {
  const plain = name.toLowerCase().replace(/[-_ ]/g, '');
  if (plain === 'utf8' || plain === '') return UTF8;
  if (plain === 'utf8sig') return marked(() => UTF8);
  if (plain === 'utf16le') return UTF16_LE;
  if (plain === 'utf16be') return UTF16_BE;
  if (plain === 'utf16') return marked((bytes) => (bytes?.[0] === 0xfe && bytes[1] === 0xff ? UTF16_BE : UTF16_LE));
  // The web's encoding standard takes these names for Windows-1252.
  if (plain === 'latin1' || plain === 'iso88591') return singleByte(name, String.fromCharCode);
  if (plain === 'ascii' || plain === 'usascii')
    return singleByte(name, (byte) => (byte < 0x80 ? String.fromCharCode(byte) : ''));
  const [, family, number] = /^(iso8859|cp|windows|koi8)(125\d|866|1?\d|[ru])$/.exec(plain) ?? [];
  try {
    const decoder = new TextDecoder(family === 'cp' ? plain : `${family}-${number}`);
    // Without `stream`, some versions of Node read Windows-1252 as Latin-1.
    return singleByte(name, (byte) => decoder.decode(Uint8Array.of(byte), { stream: true }).replace('\ufffd', ''));
  } catch {
    throw new InputError(
      `unknown encoding: ${name}. playshift has UTF-8, UTF-16, ASCII, ISO-8859, Windows-125x and KOI8.`,
    );
  }
}

/** With a byte-order mark, in the order that the file already has. */
function marked(choose: (bytes?: Buffer) => Codec): Codec {
  let codec = choose();
  return {
    decode(bytes: Buffer): string {
      codec = choose(bytes);
      return codec.decode(bytes).replace(/^\ufeff/, '');
    },
    encode: (text) => codec.encode(MARK + text),
  };
}

function singleByte(name: string, characterOf: (byte: number) => string): Codec {
  const characters = Array.from({ length: 256 }, (_, byte) => characterOf(byte) || escapeByte(byte));
  const bytes = new Map(characters.map((character, byte) => [character, byte]));
  const byteOf = (character: string, position: number): number => {
    const byte = bytes.get(character);
    if (byte === undefined) throw new InputError(`'${name}' codec can't encode the character in position ${position}`);
    return byte;
  };
  return {
    decode: (data) => Array.from(data, (byte) => characters[byte]).join(''),
    encode: (text) => Buffer.from(Array.from(text, byteOf)),
  };
}

function evenBytes(bytes: Buffer): Buffer {
  if (bytes.length % 2 !== 0) throw new InputError('the file is not UTF-16: it has an odd number of bytes');
  return bytes;
}
