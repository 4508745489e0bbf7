import { isAscii, isUtf8 } from 'node:buffer';
import { codecFor } from '../../../modules/sdk/files/encoding.ts';
import { Bytes } from '../../../modules/values/bytes.ts';
import { InputError } from '../../../modules/values/errors.ts';
import { escapeCharacter } from '../format/field.ts';
import { readEscapes } from '../syntax/escapes.ts';

type Codec = 'utf8' | 'ascii' | 'latin1' | 'utf16' | 'utf16le' | 'utf16be';

const CODECS: readonly Codec[] = ['utf8', 'ascii', 'latin1', 'utf16', 'utf16le', 'utf16be'];
const UNENCODABLE: Partial<Record<Codec, RegExp>> = { ascii: /[\x80-\u{10ffff}]/gu, latin1: /[\u0100-\u{10ffff}]/gu };
const HANDLERS: ReadonlyMap<string, (character: string) => string> = new Map([
  ['ignore', () => ''],
  ['replace', () => '?'],
  ['backslashreplace', escapeCharacter],
  ['xmlcharrefreplace', (character: string) => `&#${character.codePointAt(0)};`],
]);

/** Python's `str.encode`. */
export function encode(text: string, encoding: string, errors: string): Bytes {
  if (/^idna$/i.test(encoding)) return new Bytes(Buffer.from(text.replace(/[^.]+/g, punycode)));
  const codec = findCodec(encoding);
  if (!codec) return new Bytes(codecFor(encoding).encode(text));
  const unencodable = UNENCODABLE[codec];
  if (unencodable) {
    const handle = HANDLERS.get(errors) ?? (() => fail(`'${encoding}' codec can't encode a character of the text`));
    return new Bytes(Buffer.from(text.replace(unencodable, handle), 'latin1'));
  }
  const buffer = Buffer.from(codec === 'utf16' ? `\ufeff${text}` : text, codec === 'utf8' ? codec : 'utf16le');
  return new Bytes(codec === 'utf16be' ? buffer.swap16() : buffer);
}

/** Python's `bytes.decode`. */
export function decode({ buffer }: Bytes, encoding: string, errors: string): string {
  if (/^idna$/i.test(encoding))
    return buffer.toString().replace(/(?<![^.])xn--[^.]*/g, (label) => url().domainToUnicode(label));
  if (/^unicode[-_]escape$/i.test(encoding)) return readEscapes(buffer.toString('latin1'), 0);
  const codec = findCodec(encoding);
  if (!codec) return codecFor(encoding).decode(buffer);
  if (codec === 'latin1') return buffer.toString(codec);
  const valid = codec === 'utf8' ? isUtf8(buffer) : codec === 'ascii' ? isAscii(buffer) : buffer.length % 2 === 0;
  if (!valid && errors !== 'ignore' && errors !== 'replace') fail(`'${encoding}' codec can't decode the bytes`);
  const isBigEndian = codec === 'utf16be' || (codec === 'utf16' && buffer[0] === 0xfe && buffer[1] === 0xff);
  const label = codec === 'utf8' ? codec : isBigEndian ? 'utf-16be' : 'utf-16le';
  const text =
    codec === 'ascii'
      ? buffer.toString('latin1').replace(/[\x80-\xff]/g, '\ufffd')
      : new TextDecoder(label, { ignoreBOM: codec !== 'utf16' }).decode(buffer);
  return !valid && errors === 'ignore' ? text.replaceAll('\ufffd', '') : text;
}

function findCodec(encoding: string): Codec | undefined {
  const name = encoding.toLowerCase().replace(/[-_ ]/g, '').replace('iso88591', 'latin1').replace('usascii', 'ascii');
  return CODECS.find((codec) => codec === name);
}

/** One label of a host name. Python follows IDNA 2003, which spells out two letters that later rules keep. */
function punycode(label: string): string {
  if (isAscii(Buffer.from(label))) return label;
  return (
    url().domainToASCII(label.replaceAll('ß', 'ss').replaceAll('ς', 'σ')) || fail('the label is not valid in IDNA')
  );
}

function url(): typeof import('node:url') {
  return process.getBuiltinModule('node:url');
}

function fail(message: string): never {
  throw new InputError(message);
}
