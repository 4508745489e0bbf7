import { InputError } from '../../../modules/values/errors.ts';
import { str } from '../../../modules/values/text.ts';
import { isDict, type Value } from '../../../modules/values/value.ts';
import { textOf, wrongType } from '../filters/arguments.ts';
import { flatten } from '../filters/lists.ts';
import { joinPaths } from '../filters/paths.ts';
import { findFile } from '../find-file.ts';
import { LOOP_ACTION, type Lookup, type Named } from '../plugins.ts';
import { flagOption, readOptions } from './options.ts';

const OPTIONS = { files: [], paths: [], skip: false };

/** In a loop it also looks in the folder that suits the task's action. Elsewhere 2.18 looks in `files/`. */
export const firstFound: Lookup = (terms, named, { surroundings, older }) => {
  const action = named.get(LOOP_ACTION) ?? (older && 'file');
  const split = (value: Value, at: RegExp): string[] =>
    leaves(value).flatMap((item) => textOf(item, 'a file or path').split(at));

  let options = readOptions(OPTIONS, named);
  const names = leaves(terms.length > 0 ? terms : options.files).flatMap((term) => {
    if (isDict(term)) options = readOptions(OPTIONS, namedFrom(term));
    else if (typeof term !== 'string') throw wrongType('Invalid term: each must be text, a dict or a list', term);
    const files = split(isDict(term) ? options.files : term, /[,;]/);
    const paths = split(options.paths, /[,:;]/);
    return paths.length === 0 ? files : paths.flatMap((path) => files.map((file) => joinPaths(path, file)));
  });

  const folder =
    action === undefined ? '' : `${['template', 'var'].find((word) => str(action).includes(word)) ?? 'file'}s`;
  for (const name of names) {
    const found = findFile(surroundings, folder, name);
    if (found !== undefined) return [found];
  }
  if (flagOption(options.skip)) return [];
  throw new InputError(`No file was found among ${names.join(', ')}`);
};

function leaves(value: Value): Value[] {
  return flatten([value], Infinity, false);
}

function namedFrom(term: Map<Value, Value>): Named {
  return new Map(Array.from(term, ([key, value]) => [str(key), value]));
}
