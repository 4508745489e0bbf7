const MILLISECONDS: Readonly<Record<string, number>> = {
  ns: 1e-6,
  us: 1e-3,
  '\u00b5s': 1e-3,
  '\u03bcs': 1e-3,
  ms: 1,
  s: 1000,
  m: 60_000,
  h: 3_600_000,
};
const PART = /(\d+(?:\.\d*)?|\.\d+)([^\d.]+)/gy;

/** Go's way to write a duration, such as `1h30m` or `0.5s`, in milliseconds. Nothing if the text is not one. */
export function parseDuration(text: string): number | undefined {
  const unsigned = text.replace(/^[-+]/, '');
  if (unsigned === '0') return 0;
  let [total, length] = [0, 0];
  for (const [part, amount, unit = ''] of unsigned.matchAll(PART)) {
    total += Number(amount) * Number(MILLISECONDS[unit]);
    length += part.length;
  }
  if (length === 0 || length < unsigned.length || !Number.isFinite(total)) return undefined;
  return text.startsWith('-') ? -total : total;
}
