import { createHash } from 'node:crypto';
import { InputError } from '../../values/errors.ts';
import { compareKeys, dumpJson } from '../../values/json-dump.ts';
import { str } from '../../values/text.ts';
import { type Dict, isDict, isTruthy, type Value } from '../../values/value.ts';

/** What each kind adds to `data`, `kind` and the name. */
const HASHED_FIELDS = new Map<Value | undefined, readonly string[]>([
  ['ConfigMap', []],
  ['Secret', ['type']],
]);
// Without vowels and the digits that look like them, a hash spells no word.
const LETTERS: Readonly<Record<string, string>> = { 0: 'g', 1: 'h', 3: 'k', a: 'm', e: 't' };

/** ConfigMap or Secret, however the task spelt it. Nothing for a kind whose name carries no hash. */
export function hashableKind(written: string): string | undefined {
  if (/^(?:configmaps?|cm)$/i.test(written)) return 'ConfigMap';
  return /^secrets?$/i.test(written) ? 'Secret' : undefined;
}

/**
 * The name of a ConfigMap or Secret with the hash of its `data`, byte for byte as kubernetes.core makes it.
 * `allContent` counts `stringData` and `binaryData` too, and makes no difference where there are none.
 */
export function hashedName(definition: Dict, allContent = false, nameField = 'name'): string {
  const given = definition.get('metadata');
  const metadata: Dict = isDict(given) ? given : new Map();
  const name = metadata.get(nameField) ?? null;
  if (name === null) throw new InputError('resource must have a metadata.name to generate a hash');
  const hashedField = name === '' && metadata.get('generateName') ? 'generateName' : nameField;
  const fields = HASHED_FIELDS.get(definition.get('kind'));
  if (!fields) throw new InputError('resource must have a kind of ConfigMap or Secret to generate a hash');
  const stated = new Map(definition).set(hashedField, metadata.get(hashedField) ?? null);
  const keys = ['data', 'kind', hashedField, ...fields, ...(allContent ? unhashedFields(definition) : [])];
  const content: Dict = new Map(keys.map((key) => [key, stated.has(key) ? sorted(stated.get(key) ?? null) : '']));
  const text = dumpJson(content, { separators: [',', ':'] });
  const digits = createHash('sha256').update(text).digest('hex').slice(0, 10);
  return `${str(name)}-${digits.replace(/[013ae]/g, (digit) => LETTERS[digit] ?? digit)}`;
}

/** The fields with content that the usual hash leaves out. */
export function unhashedFields(definition: Dict): string[] {
  return ['stringData', 'binaryData'].filter((field) => isTruthy(definition.get(field) ?? null));
}

/** Mappings inside lists keep their order. */
function sorted(value: Value): Value {
  if (!isDict(value)) return value;
  const entries = Array.from(value, ([key, item]): [Value, Value] => [key, sorted(item)]);
  return new Map(entries.sort(([a], [b]) => compareKeys(a, b)));
}
