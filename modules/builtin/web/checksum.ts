import { getHashes } from 'node:crypto';
import { fetchBytes, type HttpOptions, withoutCredentials } from '../../sdk/http/request.ts';
import { ModuleFailure } from '../../sdk/module.ts';
import { splitLines } from '../../values/text.ts';
import { fileNameIn } from './options.ts';

export interface Checksum {
  readonly algorithm: string;
  readonly hex: string;
}

/** Reads `ALGORITHM:HEX`, or `ALGORITHM:URL`, where the URL has a list of sums with one for `url`. */
export async function readChecksum(argument: string, url: string, options: HttpOptions): Promise<Checksum> {
  const [, name, value = ''] = /^([^:]*):(.*)$/s.exec(argument) ?? [];
  if (name === undefined) throw new ModuleFailure('checksum must look like sha256:HEX or sha256:URL');
  const algorithm = name
    .toLowerCase()
    .replace('_', '-')
    .replace(/^blake2b$/, '$&512')
    .replace(/^blake2s$/, '$&256');
  if (!getHashes().includes(algorithm))
    throw new ModuleFailure(`Could not hash with algorithm '${name}': use one such as sha256 or sha512`);
  const written = /^(?:https?|file):\/\//.test(value) ? await lookUp(fileNameIn(url), value, options) : value;
  const hex = written.replace(/\W+/g, '').toLowerCase();
  if (!/^[\da-f]+$/.test(hex)) throw new ModuleFailure('The checksum format is invalid');
  return { algorithm, hex };
}

/** A list is in the form of `sha256sum`, with or without `--tag`, or is one sum alone. */
async function lookUp(file: string, list: string, options: HttpOptions): Promise<string> {
  const text = new TextDecoder().decode(await fetchBytes(list, options)).trim();
  if (/^\S+$/.test(text)) return text;
  for (const line of splitLines(text)) {
    const { name, sum } =
      (/^[\w-]+ ?\((?<name>.*)\) ?= (?<sum>\w+)$/.exec(line) ?? /^(?<sum>\w+)\s+\*?(?<name>.*)$/.exec(line))?.groups ??
      {};
    if (sum && name?.replace(/^[./]+/, '') === file.replace(/^\.+/, '')) return sum;
  }
  throw new ModuleFailure(`Unable to find a checksum: ${withoutCredentials(list)} does not list ${file}`);
}
