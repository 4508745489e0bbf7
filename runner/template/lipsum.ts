import { randomInt } from 'node:crypto';
import { InputError } from '../../modules/values/errors.ts';
import { isTruthy, type Value } from '../../modules/values/value.ts';
import { checkItemCount } from './limits.ts';
import { SafeText } from './marked-text.ts';
import { capitalize } from './methods/string-operations.ts';
import { integer } from './operators/sequence.ts';
import type { Named } from './plugins.ts';
import { bind } from './signature.ts';

const WORDS = 'lorem ipsum dolor sit amet consectetur elit sed tempor ut labore et magna enim ad minim quis nisi'.split(
  ' ',
);

/** Jinja's filler text: `n` paragraphs, each of at least `min` words and fewer than `max`. */
export function lipsum(args: Value[], named: Named): Value {
  const { n, html, min, max } = bind({ n: 5, html: true, min: 20, max: 100 }, args, named);
  const [count, least, limit] = [integer(n), integer(min), integer(max)];
  if (least >= limit) throw new InputError('lipsum needs a max that is greater than its min');
  checkItemCount(count * Math.max(limit, 1));
  const paragraphs = Array.from({ length: count }, () => {
    const words = Array.from({ length: randomInt(least, limit) }, () => WORDS[randomInt(WORDS.length)]);
    return `${capitalize(words.join(' '))}.`;
  });
  return isTruthy(html) ? new SafeText(paragraphs.map((text) => `<p>${text}</p>`).join('\n')) : paragraphs.join('\n\n');
}
