import { join, relative } from 'node:path';
import { expandGlob } from '../../../modules/sdk/files/glob.ts';
import { statusOf } from '../../../modules/sdk/files/status.ts';
import { decodeFile } from '../../../modules/sdk/files/text.ts';
import { InputError, messageOf } from '../../../modules/values/errors.ts';
import type { Value } from '../../../modules/values/value.ts';
import { decodeText, textOf } from '../filters/arguments.ts';
import { splitPath } from '../filters/paths.ts';
import { findFile, requireFile } from '../find-file.ts';
import { strip } from '../methods/string-operations.ts';
import type { TemplateSurroundings } from '../plugins.ts';
import { type Shadow, shadowOf } from '../shadow.ts';
import { flagOption, type Lookups, readOptions } from './options.ts';

export const fileLookups: Lookups = {
  file: (terms, named, { surroundings }) => {
    const { lstrip, rstrip } = readOptions({ lstrip: false, rstrip: true }, named);
    return terms.map((term) => {
      const text = readText(surroundings, term);
      const started = flagOption(lstrip) ? strip(text, null, 'left') : text;
      return flagOption(rstrip) ? strip(started, null, 'right') : started;
    });
  },
  unvault: (terms, _named, { surroundings }) => terms.map((term) => readText(surroundings, term)),
  fileglob: (terms, _named, { surroundings }) =>
    terms.flatMap((term) => {
      const [folder, glob] = splitPath(textOf(term, 'a pattern'));
      const folders = folder
        ? [findFile(surroundings, 'files', folder) ?? []].flat()
        : [...surroundings.searchPath, surroundings.baseDirectory].flatMap((base) => [join(base, 'files'), base]);
      for (const place of folders) {
        const found = shadowedFilesLike(glob, place, shadowOf(surroundings.session));
        if (found.length > 0) return found;
      }
      return [];
    }),
};

/** The text of a file from the `files` search path, decrypted if it is a vault. Without an encoding, any bytes pass. */
export function readText(surroundings: TemplateSurroundings, name: Value, encoding?: string): string {
  const written = textOf(name, "a file's name");
  try {
    const path = requireFile(surroundings, 'files', written);
    const bytes = surroundings.readFile(path);
    return /^utf[-_]?8$/i.test(encoding ?? '') ? decodeFile(bytes, path) : decodeText(bytes, encoding);
  } catch (error) {
    throw new InputError(`Unable to access the file '${written}': ${messageOf(error)}`);
  }
}

function shadowedFilesLike(glob: string, folder: string, shadow: Shadow): string[] {
  const copy = shadow.copyOf(folder);
  const written = copy === undefined ? [] : filesLike(glob, copy).map((path) => join(folder, relative(copy, path)));
  return [...new Set([...filesLike(glob, folder), ...written])];
}

export function filesLike(glob: string, folder: string): string[] {
  return expandGlob(glob, folder).filter((path) => statusOf(path, true)?.isFile());
}
