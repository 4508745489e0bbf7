import { str } from '../../../modules/values/text.ts';
import type { Value } from '../../../modules/values/value.ts';
import { dictFrom, textOf } from '../filters/arguments.ts';
import { requireFile } from '../find-file.ts';
import type { Lookup } from '../plugins.ts';
import { flagOption } from './options.ts';

const DELIMITERS = ['variable_start_string', 'variable_end_string', 'comment_start_string', 'comment_end_string'];

export const template: Lookup = async (terms, named, { templar, surroundings, older }) => {
  const variables = dictFrom(named.get('template_vars') ?? new Map(), 'template_vars must be a dictionary');
  const delimiters = [...named].filter(([name, value]) => DELIMITERS.includes(name) && value !== null);
  const syntax = {
    ...Object.fromEntries(delimiters.map(([name, value]) => [name, str(value)])),
    trim_blocks: older !== undefined || flagOption(named.get('trim_blocks') ?? true),
  };
  const isNative = surroundings.settings.jinja2Native;
  const converts = flagOption(isNative ? (named.get('jinja2_native') ?? false) : (named.get('convert_data') ?? true));
  const conversion = converts ? undefined : 'none';
  const results: Value[] = [];
  for (const term of terms) {
    const name = textOf(term, "a template's name");
    const path = requireFile(surroundings, 'templates', name);
    const value = await templar.evaluateFile(path, { variables, syntax, name, conversion });
    older?.made(converts ? 'template' : 'string', value);
    results.push(value === null && surroundings.readFile(path).length === 0 ? '' : value);
  }
  return results;
};
