import { ModuleFailure } from '../../sdk/module.ts';
import { escapeRegex } from '../../values/regex/index.ts';

const MONTHS = 'janfebmaraprmayjunjulaugsepoctnovdec';
const DIRECTIVES: Readonly<Record<string, string>> = {
  Y: '(?<Y>\\d{4})',
  y: '(?<y>\\d\\d)',
  m: '(?<m>1[0-2]|0?[1-9])',
  b: '(?<b>[a-z]{3})',
  B: '(?<b>[a-z]{3})[a-z]*',
  d: '(?<d>3[01]|[12]\\d|0?[1-9])',
  H: '(?<H>2[0-3]|[01]?\\d)',
  M: '(?<M>[0-5]?\\d)',
  S: '(?<S>6[01]|[0-5]?\\d)',
  // Ansible reads these and makes no use of them.
  a: '[a-z]{3}',
  A: '[a-z]+',
  f: '\\d{1,6}',
  z: '(?:Z|[-+]\\d\\d:?\\d\\d)',
  Z: '[a-z]+',
  '%': '%',
};

/** Seconds since 1970 for `now` or a local time in a `strptime` format; nothing for `preserve`. */
export function readTime(text: string, format: string): number | undefined {
  if (text === 'preserve') return undefined;
  if (text === 'now') return Date.now() / 1000;
  const refuse = (cause: string): never => {
    throw new ModuleFailure(`Error while obtaining timestamp for time ${text} using format ${format}: ${cause}`);
  };
  const source = escapeRegex(format).replace(
    /%(.)/g,
    (written, letter: string) => DIRECTIVES[letter] ?? refuse(`playshift does not support ${written} here`),
  );
  const found =
    new RegExp(`^${source}$`, 'i').exec(text) ?? refuse(`time data '${text}' does not match format '${format}'`);
  const { Y = 1900, y, m = 1, b, d = 1, H = 0, M = 0, S = 0 } = found.groups ?? {};
  const year = y ? Number(y) + (Number(y) < 69 ? 2000 : 1900) : Number(Y);
  const month = b ? MONTHS.indexOf(b.toLowerCase()) / 3 : Number(m) - 1;
  if (new Date(year, month, Number(d)).getMonth() !== month) refuse('there is no such day');
  return new Date(year, month, Number(d), Number(H), Number(M), Number(S)).getTime() / 1000;
}
