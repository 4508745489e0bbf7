import { describePlace, lineAndColumn, type Place } from '../../modules/values/place.ts';
import { secretSources } from '../playbook/files.ts';

const WIDTH = 160;
/** What follows such a key is left out, unless it is a template. */
const SECRET_VALUE =
  /((?:passw(?:or)?d|_pass|token|secret|api_key|key-data|string_?data|\bdata)["']?\s*[:=]\s*)(?!["']?\{\{|\s).+/i;

/** Where a problem is, with that one line of source: the lines around it may belong to a `no_log` task. */
export function excerpt(place: Place): string {
  const origin = `Origin: ${describePlace(place)}`;
  if (secretSources.has(place.source)) return origin;
  const { line, column } = lineAndColumn(place);
  const start = place.offset - column + 1;
  const whole = (/^.*/.exec(place.source.text.slice(start, place.offset + WIDTH))?.[0] ?? '').replace(
    SECRET_VALUE,
    '$1********',
  );
  const skipped = Math.max(0, column - WIDTH);
  const margin = `${line} `;
  return `${origin}\n\n${margin}${whole.slice(skipped).replaceAll('\t', ' ')}\n${' '.repeat(margin.length + column - skipped - 1)}^ column ${column}`;
}
