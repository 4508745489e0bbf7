import { InputError } from '../../../modules/values/errors.ts';
import { interpolate, parseIni } from '../../../modules/values/ini.ts';
import { compileRegex } from '../../../modules/values/regex/index.ts';
import { patiently } from '../../../modules/values/regex/patience.ts';
import { str } from '../../../modules/values/text.ts';
import type { Value } from '../../../modules/values/value.ts';
import { choose, textOf } from '../filters/arguments.ts';
import type { Lookup, Named } from '../plugins.ts';
import { readText } from './files.ts';
import { flagOption, readOptions } from './options.ts';

const OPTIONS = {
  file: 'ansible.ini',
  section: 'global',
  type: 'ini',
  default: '',
  re: false,
  encoding: 'utf-8',
  case_sensitive: false,
  allow_no_value: false,
  allow_none: false,
  interpolation: true,
};

export const ini: Lookup = (terms, named, context) => patiently(context.turns, () => findAll(terms, named, context));

const findAll: Lookup = (terms, named, { surroundings }) =>
  terms.flatMap((term): Value[] => {
    const [key, inline] = readTerm(textOf(term, 'a term'));
    const options = readOptions(OPTIONS, named, inline);
    const isFlat = choose({ ini: false, properties: true }, options.type, 'type');
    const [name, section] = [str(options.file), str(options.section)];
    const fold = (text: string): string => (flagOption(options.case_sensitive) ? text : text.toLowerCase());
    const sections = parseIni(
      { name, text: readText(surroundings, name, str(options.encoding)) },
      {
        fold,
        allowNoValue: flagOption(options.allow_no_value) || flagOption(options.allow_none),
        firstSection: isFlat ? section : undefined,
      },
    );
    const own = sections.get(section);
    if (!own) throw new InputError(`No section '${section}' in '${name}'.`);
    const entries = new Map([...(sections.get('DEFAULT') ?? []), ...own]);
    const wanted = flagOption(options.re)
      ? [...entries.keys()].filter((known) => compileRegex(key).match(known))
      : [fold(key)];
    return wanted.flatMap((known) => {
      const value = entries.get(known);
      if (value === undefined) return options.default;
      if (value === null) return [];
      return flagOption(options.interpolation) ? interpolate(known, (other) => entries.get(fold(other))) : value;
    });
  });

/** `a key section=db default=two words`: spaces belong to the key or the option before them. */
function readTerm(term: string): [key: string, inline: Named] {
  const [key = '', ...pairs] = term.split(/(?:^|\s)(?=\w+=)/);
  if (key === '' || /^\w+=/.test(key)) throw new InputError(`No key to look up: '${term}' must start with one`);
  return [key.trim(), new Map(pairs.map((pair) => [pair.split('=', 1).join(), pair.replace(/^\w+=/, '').trim()]))];
}
