import { InputError } from '../../../modules/values/errors.ts';
import { str } from '../../../modules/values/text.ts';
import type { Value } from '../../../modules/values/value.ts';
import { textOf } from '../filters/arguments.ts';
import { formatPercent } from '../format/percent.ts';
import { parseKeyValues } from '../key-value.ts';
import { checkItemCount } from '../limits.ts';
import type { Lookup, Named } from '../plugins.ts';
import { integerOption, readOptions } from './options.ts';

const OPTIONS = { start: 1, end: null, count: null, stride: 1, format: '%d' };
const SHORT_FORM = /^(?:(?<start>\d+)-)?(?<end>\d+)(?:\/(?<stride>\d+))?(?::(?<format>.+))?$/;

export const sequence: Lookup = (terms, named) =>
  (terms.length === 0 && named.size > 0 ? [''] : terms).flatMap((term) => {
    const options = readOptions(OPTIONS, named, readTerm(textOf(term, 'a term')));
    const [start, stride] = [integerOption(options.start, 'start'), integerOption(options.stride, 'stride')];
    const length = lengthOf(start, stride, options);
    const format = str(options.format);
    if (format.split('%').length !== 2) throw new InputError(`bad formatting string: ${format}`);
    checkItemCount(length);
    return Array.from({ length }, (_, index) => formatPercent(format, start + index * stride));
  });

function readTerm(term: string): Named {
  const short = SHORT_FORM.exec(term)?.groups;
  if (short) return new Map(Object.entries(short).filter(([, text]) => text !== undefined));
  const { pairs, rest } = parseKeyValues(term);
  const unknown = rest || [...pairs.keys()].find((name) => !Object.hasOwn(OPTIONS, name));
  if (unknown) throw new InputError(`unrecognized arguments to with_sequence: ${unknown}`);
  return pairs;
}

function lengthOf(start: number, stride: number, { end, count }: Record<'end' | 'count', Value>): number {
  if (end === null && count === null) throw new InputError('it needs count or end');
  if (end !== null && count !== null) throw new InputError('it takes count or end, not both');
  const wanted = count === null ? undefined : integerOption(count, 'count');
  const distance = wanted === undefined ? integerOption(end, 'end') - start : (wanted - 1) * stride;
  if (stride === 0 || wanted === 0) return 0;
  if (stride > 0 && distance < 0) throw new InputError('end is below start, so stride must be negative');
  if (stride < 0 && distance > 0) throw new InputError('end is above start, so stride must be positive');
  return Math.floor(distance / stride) + 1;
}
