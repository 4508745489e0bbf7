import { readBoolean } from '../values/boolean.ts';
import { InputError } from '../values/errors.ts';
import { parseValue } from '../values/json-parse.ts';
import { str } from '../values/text.ts';
import type { Value } from '../values/value.ts';
import { loadYaml } from '../values/yaml/load.ts';

/** The value to store. Text is read as YAML, unless `type` names a string or a boolean. */
export function readValue(given: Value, type: string, name = 'value'): Value {
  if (type.includes('bool') && typeof given === 'string') {
    const flag = /^(?:y|n|yes|no|true|false|on|off)$/i.test(given) ? readBoolean(given) : undefined;
    if (flag === undefined) throw new InputError(`value_type is ${type}, but ${name} is not true, false, yes or no`);
    return flag;
  }
  if (type.includes('str')) return typeof given === 'boolean' ? str(given) : given;
  return typeof given === 'string' && given !== '' ? loadYaml({ name, text: given }) : given;
}

/** What a value that is being looked for may stand for, the likeliest first. */
export function readSought(given: Value, format: string): Value[] {
  if (typeof given !== 'string') return format === 'str' ? [str(given), given] : [given, str(given)];
  if (format === 'json') return [parseValue(given, 'curr_value')];
  if (format === 'yaml') return [readValue(given, '', 'curr_value')];
  try {
    return [given, readValue(given, '') ?? given];
  } catch {
    return [given];
  }
}
