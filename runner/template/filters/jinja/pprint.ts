import { compareText } from '../../../../modules/values/equality.ts';
import { repr } from '../../../../modules/values/text.ts';
import { isDict, Tuple, tuple, typeName, type Value } from '../../../../modules/values/value.ts';
import { linesWithEnds } from '../../methods/text.ts';
import { compare } from '../../operators/compare.ts';
import { length } from '../../operators/sequence.ts';
import type { Filter } from '../../plugins.ts';
import { withSignature } from '../../signature.ts';

const WIDTH = 80;

/** Python's `pprint.pformat`. */
export const pprint: Filter = withSignature({}, (input) => layOut(withSortedKeys(input), 0, 0));

/** The value starts at `column`, and `trailing` characters follow it on its last line. */
function layOut(value: Value, column: number, trailing: number): string {
  const flat = repr(value);
  if (length(flat) <= WIDTH - column - trailing) return flat;
  if (typeof value === 'string') return layOutText(value, column, trailing);
  const block = <Item>(
    items: Item[],
    opener: string,
    closer: string,
    lay: (item: Item, after: number) => string,
  ): string => {
    const lines = items.map((item, index) => lay(item, index === items.length - 1 ? trailing + closer.length : 1));
    return opener + lines.join(`,\n${' '.repeat(column + 1)}`) + closer;
  };
  if (isDict(value)) {
    return block(
      [...value],
      '{',
      '}',
      ([key, item], after) => `${repr(key)}: ${layOut(item, column + length(repr(key)) + 3, after)}`,
    );
  }
  if (!Array.isArray(value)) return flat;
  const [opener, closer] = value instanceof Tuple ? ['(', value.length === 1 ? ',)' : ')'] : ['[', ']'];
  return block(value, opener, closer, (item, after) => layOut(item, column + 1, after));
}

/** A long text becomes adjacent literals, broken after newlines and spaces. */
function layOutText(text: string, column: number, trailing: number): string {
  const isTop = column === 0;
  const [start, reserved] = isTop ? [1, 1] : [column, trailing];
  const lines = linesWithEnds(text);
  const pieces = lines.flatMap((line, lineIndex) => {
    const words = line.match(/\S*\s*/g)?.filter(Boolean) ?? [];
    const found: string[] = [];
    let current = '';
    words.forEach((word, index) => {
      const isLast = lineIndex === lines.length - 1 && index === words.length - 1;
      if (current !== '' && length(repr(current + word)) > WIDTH - start - (isLast ? reserved : 0)) {
        found.push(current);
        current = '';
      }
      current += word;
    });
    return [...found, current];
  });
  if (pieces.length < 2) return repr(text);
  const joined = pieces.map(repr).join(`\n${' '.repeat(start)}`);
  return isTop ? `(${joined})` : joined;
}

function withSortedKeys(value: Value): Value {
  if (value instanceof Tuple) return tuple(value.map(withSortedKeys));
  if (Array.isArray(value)) return value.map(withSortedKeys);
  if (!isDict(value)) return value;
  const entries = Array.from(value, ([key, item]): [Value, Value] => [key, withSortedKeys(item)]);
  return new Map(entries.sort(([a], [b]) => compareKeys(a, b)));
}

/** Keys that have no order between them go by the names of their types. */
function compareKeys(left: Value, right: Value): number {
  try {
    return compare(left, right);
  } catch {
    return compareText(typeName(left), typeName(right));
  }
}
