import { InputError } from '../../values/errors.ts';
import { parseValue } from '../../values/json-parse.ts';
import { type Dict, dictOf, isDict, type Value } from '../../values/value.ts';
import type { Scope } from '../scope.ts';
import { asArguments, asList, asText, toIndex } from '../shapes.ts';
import { strReplace } from './replace.ts';
import { split } from './strings.ts';

/** What is not there is the empty string. */
export function fnSelect(args: Value): Value {
  const [key, given = null] = asArguments(args, '[index, collection]', 2);
  const collection = typeof given === 'string' ? parseValue(given || 'null', 'the collection') : given;
  if (collection === null) return '';
  const found = isDict(collection) ? collection.get(asText(key, 'the index')) : itemAt(collection, key);
  return found === undefined ? '' : found;
}

export function fnSplit(args: Value): Value {
  const [delimiter, text] = asArguments(args, '[delimiter, string]', 2);
  return split(delimiter, text);
}

export function fnReplace(args: Value, scope: Scope): Value {
  const [params = null, template = null] = asArguments(args, '[params, template]', 2);
  return strReplace(dictOf({ params, template }), scope);
}

/** `[Name, Value, ['.member.0.Name=a', '.member.0.Value=b']]` gives `{a: b}`. */
export function fnMemberListToMap(args: Value): Dict {
  const [keyName, valueName, lines] = asArguments(args, '[key name, value name, list]', 3);
  const members = new Map<number, Dict>();
  for (const line of asList(lines, 'the members')) {
    const [, index, field, value] = /^\.member\.(\d+)\.([^=]*)=(.*)$/s.exec(asText(line, 'each member')) ?? [];
    if (field === undefined || value === undefined) continue;
    members.set(Number(index), (members.get(Number(index)) ?? new Map()).set(field, value));
  }
  const fields = [asText(keyName, 'the key name'), asText(valueName, 'the value name')];
  const map: Dict = new Map();
  for (const [, member] of [...members].sort(([a], [b]) => a - b)) {
    const [key, value] = fields.map((field) => member.get(field));
    if (key !== undefined && value !== undefined) map.set(key, value);
  }
  return map;
}

function itemAt(collection: Value, key: Value | undefined): Value | undefined {
  const index = toIndex(key);
  if (index === undefined) throw new InputError('the index must be an integer');
  return asList(collection, 'the collection').at(index);
}
