import fc from 'fast-check';
import { Float } from '../../modules/values/value.ts';

const PIECES = [...'ab1 \n\t#:-,[]{}\'"\\&*!|>?%é😀', ': ', ' #', 'yes', 'null', '1.5', '---', 'some words', '<<'];

/** Text that is hard on YAML. */
export const awkwardText = fc.array(fc.constantFrom(...PIECES), { maxLength: 6 }).map((pieces) => pieces.join(''));

export const anyScalar = fc.oneof(
  awkwardText,
  fc.constantFrom(null, true, false, 0, 7, -3, 10n ** 20n, new Float(1), new Float(1e-7), 'word', 'two\nlines\n'),
);

/** Python's values, nested at most `depth` deep. */
export function anyValue(depth = 3) {
  if (depth === 0) return anyScalar;
  const inner = anyValue(depth - 1);
  const key = fc.oneof(fc.constantFrom('a', 'b', 'c'), awkwardText);
  const dict = fc.array(fc.tuple(key, inner), { maxLength: 4 }).map((entries) => new Map(entries));
  return fc.oneof(anyScalar, fc.array(inner, { maxLength: 4 }), dict);
}
