import { describePlace, lineAndColumn, type Place } from '../../modules/values/place.ts';
import { secretSources } from '../playbook/files.ts';
import { MASK } from '../vault/secrets.ts';

const WIDTH = 160;
const SECRET_KEY =
  /(?:(?:passw(?:or)?d|passphrase|token|secret|credential|authorization)[\w.-]*|(?:\b|_)(?:pass|pwd?|auth|dsn)|[_.-]key(?:-data)?|apikey|string_?data|\bdata)["']?\s*[:=]/i;
/** What follows such a key is left out, unless it is a template. */
const SECRET_VALUE = new RegExp(String.raw`(${SECRET_KEY.source}\s*)(?!["']?\{\{|\s).+`, 'i');
/** So is every value below it. */
const ANY_VALUE = /^(\s*(?:- +)*(?:[\w./-]+: +)?)(?!["']?\{\{|\s|- |[\w./-]+:(?:\s|$)).+/;

/** Where a problem is, with that one line of source: the lines around it may belong to a `no_log` task. */
export function excerpt(place: Place): string {
  const origin = `Origin: ${describePlace(place)}`;
  if (secretSources.has(place.source)) return origin;
  const { text } = place.source;
  const { line, column } = lineAndColumn(place);
  const start = place.offset - column + 1;
  const written = /^.*/.exec(text.slice(start, place.offset + WIDTH))?.[0] ?? '';
  const whole = written.replace(isBelowSecret(written, text.slice(0, start)) ? ANY_VALUE : SECRET_VALUE, `$1${MASK}`);
  const skipped = Math.max(0, column - WIDTH);
  const margin = `${line} `;
  return `${origin}\n\n${margin}${whole.slice(skipped).replaceAll('\t', ' ')}\n${' '.repeat(margin.length + column - skipped - 1)}^ column ${column}`;
}

/** Whether a line is indented under a key that names a secret. */
function isBelowSecret(line: string, before: string): boolean {
  const indentOf = (text: string): number => text.search(/[^\s-]/);
  let indent = indentOf(line);
  for (const above of before.split(/\r\n?|\n/).reverse()) {
    const own = indentOf(above);
    if (own < 0 || own >= indent) continue;
    if (SECRET_KEY.test(/^[^:]*:/.exec(above)?.[0] ?? '')) return true;
    indent = own;
  }
  return false;
}
