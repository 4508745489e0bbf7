import { InputError } from '../../../modules/values/errors.ts';
import { splitLines } from '../../../modules/values/text.ts';
import { type Dict, isDict, isTruthy, Tuple, tuple, typeName, type Value } from '../../../modules/values/value.ts';
import { formatBraces } from '../format/braces.ts';
import { character, pad } from '../format/field.ts';
import { codePoints, integer, itemOf, iterate, slice } from '../operators/sequence.ts';
import { REQUIRED } from '../signature.ts';
import { encode } from './encoding.ts';
import { type Method, type Methods, method, text } from './method.ts';
import {
  capitalize,
  center,
  isLower,
  isUpper,
  joinTexts,
  linesWithEnds,
  replace,
  rsplit,
  SPACES,
  split,
  strip,
} from './string-operations.ts';

const SEARCH = { sub: REQUIRED, start: null, end: null } as const;

/** Their arguments come fully rendered. */
export const STRING_METHODS: Methods<string> = {
  capitalize: method({}, capitalize),
  casefold: method({}, (self) => self.toUpperCase().toLowerCase().replaceAll('ς', 'σ')),
  lower: method({}, (self) => self.toLowerCase()),
  upper: method({}, (self) => self.toUpperCase()),
  title: method({}, title),
  swapcase: method({}, (self) => self.replace(/./gsu, (one) => (isUpper(one) ? one.toLowerCase() : one.toUpperCase()))),

  center: padding(center),
  ljust: padding((self, width, fill) => pad(self, width, fill, '<')),
  rjust: padding((self, width, fill) => pad(self, width, fill, '>')),
  zfill: method({ width: REQUIRED }, (self, { width }) => {
    const sign = /^[+-]/.test(self) ? self.charAt(0) : '';
    return sign + pad(self.slice(sign.length), integer(width) - sign.length, '0', '>');
  }),
  expandtabs: method({ tabsize: 8 }, (self, { tabsize }) => expandTabs(self, integer(tabsize))),

  strip: method({ chars: null }, (self, { chars }) => strip(self, chars)),
  lstrip: method({ chars: null }, (self, { chars }) => strip(self, chars, 'left')),
  rstrip: method({ chars: null }, (self, { chars }) => strip(self, chars, 'right')),
  removeprefix: method({ prefix: REQUIRED }, (self, { prefix }) =>
    self.startsWith(text(prefix)) ? self.slice(text(prefix).length) : self,
  ),
  removesuffix: method({ suffix: REQUIRED }, (self, { suffix }) =>
    self.endsWith(text(suffix)) ? self.slice(0, self.length - text(suffix).length) : self,
  ),
  replace: method({ old: REQUIRED, new: REQUIRED, count: -1 }, (self, args) =>
    replace(self, text(args.old), text(args.new), integer(args.count)),
  ),

  split: method({ sep: null, maxsplit: -1 }, (self, { sep, maxsplit }) => split(self, sep, integer(maxsplit))),
  rsplit: method({ sep: null, maxsplit: -1 }, (self, { sep, maxsplit }) => rsplit(self, sep, integer(maxsplit))),
  splitlines: method({ keepends: false }, (self, { keepends }) =>
    (isTruthy(keepends) ? linesWithEnds : splitLines)(self),
  ),
  partition: method({ sep: REQUIRED }, (self, { sep }) => {
    const [head = '', tail] = split(self, text(sep), 1);
    return tuple(tail === undefined ? [head, '', ''] : [head, sep, tail]);
  }),
  rpartition: method({ sep: REQUIRED }, (self, { sep }) => {
    const [head = '', tail] = rsplit(self, text(sep), 1);
    return tuple(tail === undefined ? ['', '', head] : [head, sep, tail]);
  }),
  join: method({ iterable: REQUIRED }, (self, { iterable }) => joinTexts(iterate(iterable).map(text), self)),

  count: method(SEARCH, (self, { sub, start, end }) => {
    const part = text(slice(self, start, end, null));
    return sub === '' ? codePoints(part).length + 1 : part.split(text(sub)).length - 1;
  }),
  find: finding('indexOf', false),
  rfind: finding('lastIndexOf', false),
  index: finding('indexOf', true),
  rindex: finding('lastIndexOf', true),
  startswith: affixed('startsWith'),
  endswith: affixed('endsWith'),

  isalnum: matching('^[\\p{L}\\p{N}]+$'),
  isalpha: matching('^\\p{L}+$'),
  isascii: matching('^\\p{ASCII}*$'),
  isdecimal: matching('^\\p{Nd}+$'),
  isdigit: matching('^[\\p{Nd}²³¹⁰⁴-⁹₀-₉①-⑨]+$'),
  isnumeric: matching('^\\p{N}+$'),
  isidentifier: matching('^[\\p{XID_Start}_]\\p{XID_Continue}*$'),
  isprintable: matching('^(?:[^\\p{C}\\p{Z}]| )*$'),
  isspace: matching(`^[${SPACES}]+$`),
  islower: method({}, isLower),
  isupper: method({}, isUpper),
  istitle: method({}, (self) => /\p{Cased}/u.test(self) && title(self) === self),

  format: (self, args, named) => formatBraces(self, args, named),
  format_map: method({ mapping: REQUIRED }, (self, { mapping }) => {
    if (isDict(mapping)) return formatBraces(self, [], mapping);
    throw new InputError(`format_map takes a dict, not ${typeName(mapping)}`);
  }),
  encode: method({ encoding: 'utf-8', errors: 'strict' }, (self, { encoding, errors }) =>
    encode(self, text(encoding), text(errors)),
  ),
  maketrans: method({ x: REQUIRED, y: null, z: '' }, (_, { x, y, z }) => translationTable(x, y, text(z))),
  translate: method({ table: REQUIRED }, (self, { table }) =>
    self.replace(/./gsu, (one) => {
      const to = itemOf(table, codeOf(one));
      return to === undefined ? one : typeof to === 'number' ? character(to) : text(to ?? '');
    }),
  ),
};

function title(self: string): string {
  return self.replace(/\p{Cased}+/gu, capitalize);
}

function padding(apply: (self: string, width: number, fill: string) => string): Method<string> {
  return method({ width: REQUIRED, fillchar: ' ' }, (self, { width, fillchar }) => {
    if (codePoints(text(fillchar)).length !== 1)
      throw new InputError('The fill character must be exactly one character long');
    return apply(self, integer(width), text(fillchar));
  });
}

function finding(search: 'indexOf' | 'lastIndexOf', mustExist: boolean): Method<string> {
  return method(SEARCH, (self, { sub, start, end }) => {
    const part = text(slice(self, start, end, null));
    const index = integer(start ?? 0) > codePoints(self).length ? -1 : part[search](text(sub));
    if (index >= 0) return codePoints(text(slice(self, 0, start ?? 0, null)) + part.slice(0, index)).length;
    if (mustExist) throw new InputError('substring not found');
    return -1;
  });
}

function affixed(test: 'startsWith' | 'endsWith'): Method<string> {
  return method(SEARCH, (self, { sub, start, end }) => {
    const part = start === null && end === null ? self : text(slice(self, start, end, null));
    return (sub instanceof Tuple ? sub : [sub]).some((affix) => part[test](text(affix)));
  });
}

// Unicode classes are slow to compile, so each is compiled on its first use.
function matching(source: string): Method<string> {
  let pattern: RegExp | undefined;
  return method({}, (self) => {
    pattern ??= new RegExp(source, 'u');
    return pattern.test(self);
  });
}

function expandTabs(self: string, size: number): string {
  return self.replace(/([^\t\n\r]*)(\t?)/g, (_, run: string, tab: string) =>
    tab && size > 0 ? pad(run, (Math.floor(codePoints(run).length / size) + 1) * size, ' ', '<') : run,
  );
}

function translationTable(from: Value, to: Value, dropped: string): Dict {
  if (isDict(from))
    return new Map(Array.from(from, ([key, value]) => [typeof key === 'string' ? codeOf(key) : key, value]));
  const [sources, targets] = [Array.from(text(from), codeOf), Array.from(text(to), codeOf)];
  if (sources.length !== targets.length)
    throw new InputError('the first two maketrans arguments must have equal length');
  const table: Dict = new Map(sources.map((code, index) => [code, targets[index] ?? null]));
  for (const one of dropped) table.set(codeOf(one), null);
  return table;
}

function codeOf(one: string): number {
  return one.codePointAt(0) ?? 0;
}
