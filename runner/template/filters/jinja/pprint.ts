import { repr } from '../../../../modules/values/text.ts';
import { linesWithEnds } from '../../methods/string-operations.ts';
import { length } from '../../operators/sequence.ts';
import type { Filter } from '../../plugins.ts';
import { withSignature } from '../../signature.ts';

const WIDTH = 80;

/** Ansible's `pprint` keeps a list or dict on one line and in its order. Only a long text is broken up. */
export const pprint: Filter = withSignature({}, (input) => {
  const flat = repr(input);
  const pieces = typeof input === 'string' && length(flat) > WIDTH ? breakUp(input) : [];
  return pieces.length > 1 ? `(${pieces.map(repr).join('\n ')})` : flat;
});

function breakUp(text: string): string[] {
  const lines = linesWithEnds(text);
  return lines.flatMap((line, lineIndex) => {
    const words = line.match(/\S*\s*/g)?.filter(Boolean) ?? [];
    const pieces: string[] = [];
    let current = '';
    words.forEach((word, index) => {
      const isLast = lineIndex === lines.length - 1 && index === words.length - 1;
      if (current !== '' && length(repr(current + word)) > WIDTH - (isLast ? 2 : 1)) {
        pieces.push(current);
        current = '';
      }
      current += word;
    });
    return [...pieces, current];
  });
}
