import { InputError } from '../../modules/values/errors.ts';
import type { Place } from '../../modules/values/place.ts';

/** The most hosts that one name with ranges may stand for. */
const MAX_RANGE_HOSTS = 100_000;

/** `web[01:03].example:2222` as host names and a port. */
export function expandHostName(written: string, place?: Place): { names: string[]; port: number | undefined } {
  const [, stem = written, port] = /^((?:\[[^\]]*\]|[^:[\]])+):(\d+)$/.exec(written) ?? [];
  let names = [''];
  for (const [index, part] of stem.split(/\[(\w*:\w*(?::\d+)?)\]/).entries()) {
    const choices = index % 2 === 0 ? [part] : rangeOf(part, MAX_RANGE_HOSTS / names.length, place);
    names = names.flatMap((name) => choices.map((choice) => name + choice));
  }
  return { names, port: port === undefined ? undefined : Number(port) };
}

const LETTERS = 'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ';

function rangeOf(range: string, most: number, place: Place | undefined): string[] {
  const [given = '', end = '', stride = '1'] = range.split(':');
  const start = given || '0';
  const letters = /^[a-z]:[a-z](:|$)/i.test(range);
  const [first = 0, last = 0] = [start, end].map((bound) => (letters ? LETTERS.indexOf(bound) : Number(bound || 'x')));
  const length = Math.floor((last - first) / Number(stride)) + 1;
  if (!(length > 0 && length < Infinity))
    throw new InputError(`the host range [${range}] must be begin:end or begin:end:step, in order`, place);
  if (length > most)
    throw new InputError(`the host range [${range}] goes past the limit of ${MAX_RANGE_HOSTS} hosts`, place);
  const width = start.startsWith('0') ? start.length : 0;
  return Array.from({ length }, (_, index) => {
    const position = first + index * Number(stride);
    return letters ? LETTERS.charAt(position) : String(position).padStart(width, '0');
  });
}
