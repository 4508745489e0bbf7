import { InputError } from '../../../modules/values/errors.ts';
import { compileRegex, escapeRegex, type Pattern } from '../../../modules/values/regex/index.ts';
import { repr, str } from '../../../modules/values/text.ts';
import { isTruthy, tuple, type Value } from '../../../modules/values/value.ts';
import { integer } from '../operators/sequence.ts';
import { REQUIRED, withSignature } from '../signature.ts';
import { choose, type Filters, textOf } from './arguments.ts';

const ESCAPERS = {
  python: escapeRegex,
  posix_basic: (text: string): string => text.replace(/[\].[^$*\\]/g, '\\$&'),
};

export const patternFilters: Filters = {
  regex_replace: withSignature(
    { pattern: '', replacement: '', ignorecase: false, multiline: false, count: 0, mandatory_count: 0 },
    (input, options) => {
      const replacement = textOf(options.replacement, 'the replacement');
      const [text, made] = patternOf(options.pattern, options).subn(replacement, str(input), integer(options.count));
      const wanted = integer(options.mandatory_count);
      if (wanted === 0 || wanted === made) return text;
      throw new InputError(`${repr(options.pattern)} must match ${wanted} times, but matches ${made}`);
    },
  ),
  regex_findall: withSignature({ regex: REQUIRED, multiline: false, ignorecase: false }, (input, options) =>
    patternOf(options.regex, options)
      .findall(str(input))
      .map((found) => (typeof found === 'string' ? found : tuple(found))),
  ),
  regex_search: (input, [regex, ...references], named) => {
    const flags = { ignorecase: named.get('ignorecase') ?? false, multiline: named.get('multiline') ?? false };
    const groups = references.map(readGroup);
    const found = patternOf(regex ?? named.get('regex') ?? null, flags).search(str(input));
    if (!found) return null;
    return groups.length === 0 ? found.text : groups.map((group) => found.group(group));
  },
  regex_escape: withSignature({ re_type: 'python' }, (input, { re_type }) => {
    if (re_type === 'posix_extended')
      throw new InputError('posix_extended is not implemented: use python or posix_basic');
    return choose(ESCAPERS, re_type, 'regex type')(str(input));
  }),
};

export function patternOf(pattern: Value, flags: Record<'ignorecase' | 'multiline', Value>): Pattern {
  return compileRegex(textOf(pattern, 'the pattern'), {
    ignoreCase: isTruthy(flags.ignorecase),
    multiline: isTruthy(flags.multiline),
  });
}

function readGroup(reference: Value): number | string {
  const [, number, name] = /^\\(?:(\d+)|g<(\S+)>)/.exec(str(reference)) ?? [];
  if (number !== undefined) return Number(number);
  if (name !== undefined) return name;
  throw new InputError(`Unknown argument ${repr(reference)}: a group is written as \\1 or \\g<name>`);
}
