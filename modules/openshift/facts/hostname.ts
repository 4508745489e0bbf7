import type { Value } from '../../values/value.ts';

/** The first candidate that other hosts could use: a full name if there is one, else an address. */
export function chooseHostname(candidates: readonly Value[], fallback: Value): Value {
  const usable = candidates
    .filter((name) => typeof name === 'string')
    .filter((name) => name.includes('.') && !name.startsWith('localhost') && !name.endsWith('localdomain'));
  return usable.find((name) => !/^\d{1,3}(?:\.\d{1,3}){3}$/.test(name)) ?? usable[0] ?? fallback;
}
