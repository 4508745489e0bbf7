import type { Hash } from 'node:crypto';
import { InputError } from '../../../modules/values/errors.ts';
import { quoteShell } from '../../../modules/values/shell.ts';
import { str } from '../../../modules/values/text.ts';
import { isTruthy, type Value } from '../../../modules/values/value.ts';
import { withSignature } from '../signature.ts';
import { bytesOf, decodeText, type Filters, passingInput, textOf } from './arguments.ts';

const BASE64 = { encoding: 'utf-8', urlsafe: false };
const ANSIBLE_NAMESPACE = '361E6D51-FAEC-444A-9079-341386DA8E2E';

export const encodingFilters: Filters = {
  b64encode: withSignature(BASE64, (input, { encoding, urlsafe }) => {
    const text = bytesOf(input, textOf(encoding, 'encoding')).toString('base64');
    return isTruthy(urlsafe) ? text.replaceAll('+', '-').replaceAll('/', '_') : text;
  }),
  b64decode: withSignature(BASE64, (input, { encoding, urlsafe }) =>
    decodeText(readBase64(bytesOf(input).toString(), isTruthy(urlsafe)), textOf(encoding, 'encoding')),
  ),
  hash: withSignature({ hashtype: 'sha1' }, (input, { hashtype }) => digest(str(hashtype), input)),
  checksum: withSignature({}, (input) => digest('sha1', input)),
  sha1: withSignature({}, (input) => digest('sha1', input)),
  md5: withSignature({}, (input) => digest('md5', input)),
  to_uuid: withSignature({ namespace: ANSIBLE_NAMESPACE }, (input, { namespace }) => uuid5(str(namespace), input)),
  quote: passingInput(withSignature({}, (input) => quoteShell(str(input ?? '')))),
};

/** As Python does, it skips foreign characters but insists on the padding. */
function readBase64(text: string, urlsafe: boolean): Buffer {
  const kept = text.replace(urlsafe ? /[^\w+/=-]+/g : /[^A-Za-z\d+/=]+/g, '');
  const digits = kept.replaceAll('=', '');
  const missing = -digits.length & 3;
  if (missing === 3) throw new InputError('Invalid base64-encoded string: one character is left over');
  if (!kept.endsWith('='.repeat(missing))) throw new InputError('Incorrect padding');
  return Buffer.from(digits, 'base64');
}

function digest(algorithm: string, input: Value): string {
  return startHash(algorithm).update(bytesOf(input)).digest('hex');
}

function startHash(algorithm: string): Hash {
  const { createHash, getHashes } = process.getBuiltinModule('node:crypto');
  const name = algorithm
    .toLowerCase()
    .replace('_', '-')
    .replace(/^blake2b$/, '$&512')
    .replace(/^blake2s$/, '$&256');
  if (!getHashes().includes(name) || name.startsWith('shake'))
    throw new InputError(`unsupported hash type ${algorithm}`);
  return createHash(name);
}

function uuid5(namespace: string, name: Value): string {
  const hex = namespace.replace(/urn:|uuid:|[{}-]/g, '');
  if (!/^[\da-f]{32}$/i.test(hex)) throw new InputError(`Invalid value '${namespace}' for 'namespace': it is no UUID`);
  const bytes = startHash('sha1').update(hex, 'hex').update(bytesOf(name)).digest();
  bytes[6] = (bytes.readUInt8(6) & 0x0f) | 0x50;
  bytes[8] = (bytes.readUInt8(8) & 0x3f) | 0x80;
  return bytes.toString('hex', 0, 16).replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
}
