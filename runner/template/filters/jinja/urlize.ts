import { InputError } from '../../../../modules/values/errors.ts';
import { repr, str } from '../../../../modules/values/text.ts';
import { isTruthy } from '../../../../modules/values/value.ts';
import { withForced } from '../../evaluate/forced.ts';
import { after } from '../../evaluate/pending.ts';
import { SafeText } from '../../marked-text.ts';
import { split } from '../../methods/string-operations.ts';
import { integer, iterate } from '../../operators/sequence.ts';
import type { Filter } from '../../plugins.ts';
import { withSignature } from '../../signature.ts';
import { keepingMarks } from '../arguments.ts';
import { escaped, escapeHtml } from './markup.ts';

const LABEL = '[\\p{L}\\p{N}_%-]';
const HOSTS = [
  `(?:https?://|www\\.)(?:${LABEL}+\\.)*(?:[a-z]{2,63}|xn--[\\w%]{2,59})`,
  `(?:${LABEL}{2,63}\\.)+(?:com|net|int|edu|gov|org|info|mil)`,
  'https?://(?:\\d{1,3}(?:\\.\\d{1,3}){3}|\\[(?:[\\da-f]{0,4}:){2}[\\da-f:]{0,30}\\])',
];
const EMAIL = /^\S+@\w[\w.-]*\.\w+$/;
const CLOSING = ['.', ',', ')', '&gt;'];
const BRACKETS = [
  ['(', ')'],
  ['&lt;', '&gt;'],
] as const;

/** Turns the addresses in a text into HTML links. */
export const urlize: Filter = keepingMarks((input, args, named, context) =>
  after(input instanceof SafeText ? input : context.values.force(input), (text) =>
    withForced(args, named, context.values, (args, named) => linked(escaped(text).resolve(), args, named, context)),
  ),
);

const linked: Filter = withSignature(
  { trim_url_limit: null, nofollow: false, target: null, rel: null, extra_schemes: null },
  (input, { trim_url_limit, nofollow, target, rel, extra_schemes }) => {
    const relations = new Set([
      ...split(str(rel ?? ''), null, -1),
      'noopener',
      ...(isTruthy(nofollow) ? ['nofollow'] : []),
    ]);
    const attributes = ` rel="${escapeHtml([...relations].sort().join(' '))}"${isTruthy(target) ? ` target="${escapeHtml(target)}"` : ''}`;
    const limit = trim_url_limit === null ? Infinity : integer(trim_url_limit);
    const schemes = iterate(extra_schemes ?? []).map(str);
    const invalid = schemes.find((scheme) => !/^[\w.+-]{2,}:\/{0,2}$/.test(scheme));
    if (invalid !== undefined) throw new InputError(`${repr(invalid)} is not a valid URI scheme prefix.`);
    const web = new RegExp(`^(?:${HOSTS.join('|')})(?::\\d{1,5})?(?:[/?#]\\S*)?$`, 'iu');

    const link = (address: string): string => {
      if (web.test(address)) {
        const shown = address.length > limit ? `${address.slice(0, limit)}...` : address;
        return `<a href="${/^https?:\/\//.test(address) ? '' : 'https://'}${address}"${attributes}>${shown}</a>`;
      }
      const mailbox = address.replace(/^mailto:/, '');
      if (EMAIL.test(mailbox) && (mailbox !== address || !/^www\.|^@|:/.test(address))) {
        return `<a href="mailto:${mailbox}">${mailbox}</a>`;
      }
      const isKnown = schemes.some((scheme) => address !== scheme && address.startsWith(scheme));
      return isKnown ? `<a href="${address}"${attributes}>${address}</a>` : address;
    };
    return str(input).replace(/((?:\(|&lt;)*)(\S+)/g, (_, lead: string, rest: string) => {
      const end = addressLength(rest);
      return lead + link(rest.slice(0, end)) + rest.slice(end);
    });
  },
);

/** Punctuation at a word's end is no part of the address, unless it closes a bracket that the address opened. */
function addressLength(word: string): number {
  let end = word.length;
  const lastMark = (): string | undefined => CLOSING.find((mark) => word.endsWith(mark, end));
  for (let mark = lastMark(); mark; mark = lastMark()) end -= mark.length;
  for (const [opener, closer] of BRACKETS) {
    const count = (mark: string): number => word.slice(0, end).split(mark).length - 1;
    for (let left = count(opener) > count(closer) ? count(opener) : 0; left > 0 && word.includes(closer, end); left--) {
      end = word.indexOf(closer, end) + closer.length;
    }
  }
  return end;
}
