import { repr } from '../../modules/values/text.ts';
import type { Value } from '../../modules/values/value.ts';

const JINJA_WORDS = new Set(['true', 'false', 'none', 'not', 'True', 'False', 'None']);

/** Why a value cannot name a variable, if it cannot. */
export function variableNameProblem(name: Value): string | undefined {
  if (typeof name === 'string' && /^[A-Za-z_]\w*$/.test(name) && !JINJA_WORDS.has(name)) return undefined;
  return `Invalid variable name ${repr(name)}. A name has only letters, digits and underscores, and starts with no digit.`;
}
