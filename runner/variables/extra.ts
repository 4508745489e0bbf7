import { resolve } from 'node:path';
import { InputError } from '../../modules/values/errors.ts';
import { type Dict, isDict } from '../../modules/values/value.ts';
import { type PlaybookFiles, secretSources } from '../playbook/files.ts';
import { parseKeyValues } from '../template/key-value.ts';

/** One `-e`: `@FILE`, a JSON or YAML dictionary, or `a=1 b=2`, whose values are text. */
export function readExtraVars(text: string, cwd: string, files: PlaybookFiles): Dict {
  if (text.startsWith('@')) return files.loadVariables(resolve(cwd, text.slice(1)));
  if (/^[/.]/.test(text)) throw new InputError(`--extra-vars takes a file with '@' before its name: write '@${text}'`);
  if (/^[[{]/.test(text)) {
    const source = { name: '--extra-vars', text };
    secretSources.add(source);
    const value = files.parse(source);
    if (isDict(value)) return value;
    throw new InputError('--extra-vars must be a dictionary, key=value pairs or @FILE, but it is a list');
  }
  return new Map(Array.from(parseKeyValues(text).pairs, ([name, value]) => [name, files.author(value)]));
}
