import { InputError } from '../../../../modules/values/errors.ts';
import { splitLines, str } from '../../../../modules/values/text.ts';
import { isTruthy, tuple, type Value } from '../../../../modules/values/value.ts';
import { withForced } from '../../evaluate/forced.ts';
import { after } from '../../evaluate/pending.ts';
import { formatPercent } from '../../format/percent.ts';
import { MarkedText, SafeText } from '../../marked-text.ts';
import { text } from '../../methods/method.ts';
import { safePercent } from '../../methods/safe.ts';
import { capitalize, center, joinTexts, replace, rsplit, strip } from '../../methods/string-operations.ts';
import { multiply } from '../../operators/arithmetic.ts';
import { integer, length, slice } from '../../operators/sequence.ts';
import type { Filter } from '../../plugins.ts';
import { REQUIRED, withSignature } from '../../signature.ts';
import { type Filters, keepingMarks, textOf } from '../arguments.ts';

const plainFilters = {
  string: keepingMarks(
    withSignature({}, (input, _none, { values, older }) =>
      input instanceof MarkedText && !older ? input : after(values.force(input), str),
    ),
  ),
  lower: withSignature({}, (input) => str(input).toLowerCase()),
  upper: withSignature({}, (input) => str(input).toUpperCase()),
  capitalize: withSignature({}, (input) => capitalize(str(input))),
  title: withSignature({}, (input) =>
    str(input).replace(
      /([^-\s({[<])([^-\s({[<]*)/gu,
      (_, first: string, rest: string) => first.toUpperCase() + rest.toLowerCase(),
    ),
  ),
  trim: withSignature({ chars: null }, (input, { chars }) => strip(str(input), chars)),
  center: withSignature({ width: 80 }, (input, { width }) => center(str(input), integer(width))),
  replace: withSignature({ old: REQUIRED, new: REQUIRED, count: null }, (input, args) =>
    replace(str(input), str(args.old), str(args.new), integer(args.count ?? -1)),
  ),
  wordcount: withSignature({}, (input) => str(input).match(/[\p{L}\p{N}_]+/gu)?.length ?? 0),
  format: keepingMarks((input, args, named, { values }) => {
    if (args.length > 0 && named.size > 0)
      throw new InputError("can't handle positional and keyword arguments at the same time");
    const operand = named.size > 0 ? new Map(named) : tuple(args);
    if (input instanceof SafeText) return after(values.forceHeld(operand), (held) => safePercent(input, held));
    return after(values.force(input), (plain) => after(values.force(operand), (all) => formatPercent(str(plain), all)));
  }),
  indent: withSignature({ width: 4, first: false, blank: false }, (input, { width, first, blank }) => {
    const margin = typeof width === 'string' ? width : text(multiply(' ', integer(width)));
    const lines = splitLines(`${textOf(input)}\n`);
    const indents = (line: string, index: number): boolean =>
      index === 0 ? isTruthy(first) : line !== '' || isTruthy(blank);
    return joinTexts(
      lines.map((line, index) => (indents(line, index) ? margin + line : line)),
      '\n',
    );
  }),
  truncate: withSignature({ length: 255, killwords: false, end: '...', leeway: null }, (input, args): Value => {
    const [most, leeway, end] = [integer(args.length), integer(args.leeway ?? 5), text(args.end)];
    if (most < length(end)) throw new InputError(`expected length >= ${length(end)}, got ${most}`);
    if (leeway < 0) throw new InputError(`expected leeway >= 0, got ${leeway}`);
    if (length(input) <= most + leeway) return input;
    const kept = textOf(slice(input, 0, most - length(end), null));
    return (isTruthy(args.killwords) ? kept : rsplit(kept, ' ', 1)[0]) + end;
  }),
} satisfies Filters;

const KEEPING_SAFE = ['lower', 'upper', 'capitalize', 'trim', 'center', 'indent'] as const;

export const textFilters: Filters = {
  ...plainFilters,
  ...Object.fromEntries(KEEPING_SAFE.map((name) => [name, keepingSafe(plainFilters[name])])),
};

function keepingSafe(filter: Filter): Filter {
  return keepingMarks((input, args, named, context) => {
    if (typeof input === 'string' && args.length + named.size === 0) return filter(input, args, named, context);
    const result = after(context.values.force(input), (plain) =>
      withForced(args, named, context.values, (args, named) => filter(plain, args, named, context)),
    );
    return input instanceof SafeText ? after(result, (value) => new SafeText(str(value))) : result;
  });
}
