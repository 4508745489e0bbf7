import { InputError } from '../../../modules/values/errors.ts';
import { str } from '../../../modules/values/text.ts';
import { textOf } from '../filters/arguments.ts';
import { parseKeyValues } from '../key-value.ts';
import type { Lookup } from '../plugins.ts';
import { readText } from './files.ts';
import { integerOption, readOptions } from './options.ts';

const OPTIONS = { file: 'ansible.csv', delimiter: 'TAB', col: 1, keycol: 0, default: null, encoding: 'utf-8' };

export const csvfile: Lookup = (terms, named, { surroundings }) =>
  (terms.length > 0 ? terms : ['']).flatMap((term) => {
    const { pairs, rest } = parseKeyValues(textOf(term, 'a term'));
    const key = rest.trim();
    if (key === '') throw new InputError('Search key is required: start the term with it');
    const options = readOptions(OPTIONS, named, pairs);
    const delimiter = str(options.delimiter).replace(/^(?:TAB|\\t)$/, '\t');
    if (delimiter.length !== 1) throw new InputError('the delimiter must be one character, or TAB');
    const [keyColumn, column] = [integerOption(options.keycol, 'keycol'), integerOption(options.col, 'col')];
    const text = readText(surroundings, options.file, str(options.encoding)).replace(/^\ufeff/, '');
    for (const row of readRows(text, delimiter)) {
      if (row.at(keyColumn) !== key) continue;
      const value = row.at(column);
      if (value === undefined) throw new InputError(`the row '${key}' of ${str(options.file)} has no column ${column}`);
      return value;
    }
    return options.default ?? [];
  });

/** Python's lenient dialect: a quote counts only at the start of a field, and text may follow the closing one. */
export function* readRows(text: string, delimiter: string): Generator<string[]> {
  const mark = `\\u${delimiter.charCodeAt(0).toString(16).padStart(4, '0')}`;
  const field = new RegExp(`(?:"([^"]*(?:""[^"]*)*)"?)?([^${mark}\\r\\n]*)(${mark}|\\r\\n?|\\n|$)`, 'gy');
  let row: string[] = [];
  for (const [, quoted, bare = '', end] of text.matchAll(field)) {
    const isBlankLine = row.length === 0 && quoted === undefined && bare === '' && end !== delimiter;
    if (isBlankLine) continue;
    row.push((quoted?.replaceAll('""', '"') ?? '') + bare);
    if (end === delimiter) continue;
    yield row;
    row = [];
  }
}
