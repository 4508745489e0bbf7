import { type Dict, isDict, type Value } from '../values/value.ts';

export const HIDDEN_WARNING = 'A task with no_log gave a warning, which is hidden.';
export const SECRET_ARGUMENT = 'VALUE_SPECIFIED_IN_NO_LOG_PARAMETER';

/** A copy of a result in which no secret appears. Keys stay, so that playbooks can still read it. */
export function maskSecrets(result: Dict, secrets: ReadonlySet<string>): Dict {
  if (secrets.size === 0) return result;
  const longestFirst = [...secrets].sort((a, b) => b.length - a.length);
  const maskDict = (dict: Dict): Dict => new Map(Array.from(dict, ([key, item]) => [key, mask(item)]));
  const mask = (value: Value): Value => {
    if (Array.isArray(value)) return value.map(mask);
    if (isDict(value)) return maskDict(value);
    if (typeof value !== 'string') return value;
    if (secrets.has(value)) return SECRET_ARGUMENT;
    return longestFirst.reduce((text, secret) => text.replaceAll(secret, '********'), value);
  };
  return maskDict(result);
}
