import { createHash } from 'node:crypto';
import { compareKeys, dumpJson } from '../../values/json-dump.ts';
import { InputError } from '../../values/place.ts';
import { str } from '../../values/text.ts';
import { type Dict, isDict, type Value } from '../../values/value.ts';

const HASHED_FIELDS = new Map<Value | undefined, readonly string[]>([
  ['ConfigMap', ['data', 'kind']],
  ['Secret', ['data', 'kind', 'type']],
]);
// Without vowels and the digits that look like them, a hash spells no word.
const LETTERS: Readonly<Record<string, string>> = { 0: 'g', 1: 'h', 3: 'k', a: 'm', e: 't' };

/** The name of a ConfigMap or Secret with the hash of its content, byte for byte as kubernetes.core makes it. */
export function hashedName(definition: Dict, moreFields: readonly string[] = []): string {
  const metadata = definition.get('metadata');
  const name = isDict(metadata) ? metadata.get('name') : undefined;
  const fields = HASHED_FIELDS.get(definition.get('kind'));
  if (typeof name !== 'string' || !definition.has('kind')) {
    throw new InputError('resource must have a kind and metadata.name to generate a hash');
  }
  if (!fields)
    throw new InputError(`only a ConfigMap or Secret can be hashed, not ${str(definition.get('kind') ?? null)}`);
  const content: Dict = new Map([['name', name]]);
  for (const field of [...fields, ...moreFields])
    content.set(field, definition.has(field) ? (definition.get(field) ?? null) : '');
  const text = dumpJson(sorted(content), { separators: [',', ':'] });
  const digits = createHash('sha256').update(text).digest('hex').slice(0, 10);
  return `${name}-${digits.replace(/[013ae]/g, (digit) => LETTERS[digit] ?? digit)}`;
}

/** Mappings inside lists keep their order. */
function sorted(value: Value): Value {
  if (!isDict(value)) return value;
  const entries = Array.from(value, ([key, item]): [Value, Value] => [key, sorted(item)]);
  return new Map(entries.sort(([a], [b]) => compareKeys(a, b)));
}
