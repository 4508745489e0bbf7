import { str } from '../../../modules/values/text.ts';
import { checkTextLength } from '../limits.ts';
import { integer } from '../operators/sequence.ts';
import type { Filter } from '../plugins.ts';
import { choose, textOf } from './arguments.ts';

const STYLES: Readonly<Record<string, { decoration: string; beginning?: string; end?: string }>> = {
  plain: { decoration: '# ' },
  erlang: { decoration: '% ' },
  c: { decoration: '// ' },
  cblock: { beginning: '/*', decoration: ' * ', end: ' */' },
  xml: { beginning: '<!--', decoration: ' - ', end: '-->' },
};

export const comment: Filter = (input, [styleName], named) => {
  const style = choose(STYLES, styleName ?? named.get('style') ?? 'plain', 'style');
  const option = (name: string, fallback = ''): string => str(named.get(name) ?? fallback);
  const repeated = (line: string, countName: string): string => {
    const count = Math.max(integer(named.get(countName) ?? 1), 0);
    checkTextLength(line.length * count);
    return line.repeat(count);
  };
  const newline = option('newline', '\n');
  const decoration = option('decoration', style.decoration);
  const bare = decoration.trimEnd();
  const [beginning, prefix, end] = [
    option('beginning', style.beginning),
    option('prefix', bare),
    option('end', style.end),
  ];
  const body =
    decoration +
    textOf(input)
      .split(newline)
      .join(newline + decoration);
  return [
    beginning && beginning + newline,
    prefix && repeated(prefix === newline ? newline : prefix + newline, 'prefix_count'),
    body.split(decoration + newline).join(bare + newline),
    repeated(newline + option('postfix', bare), 'postfix_count'),
    end && newline + end,
  ].join('');
};
