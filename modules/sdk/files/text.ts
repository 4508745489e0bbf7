import { readFileSync } from 'node:fs';
import { InputError } from '../../values/errors.ts';
import { errorCode } from './status.ts';

/** A user's text file, without its byte-order mark. One that is not UTF-8 is refused. */
export function readText(path: string): string {
  return decodeFile(readFileSync(path), path);
}

/** As `readText`, for a file that was downloaded or decrypted. */
export function decodeFile(bytes: Uint8Array, name: string): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch (error) {
    if (errorCode(error) !== 'ERR_ENCODING_INVALID_ENCODED_DATA') throw error;
    throw new InputError(`${name} is not UTF-8 text: save it as UTF-8`);
  }
}
