import { isJsonObject, type Json, type JsonObject } from '../../values/json.ts';
import { type Dict, isDict, type Value } from '../../values/value.ts';
import { objectAt, own } from '../client/object.ts';
import { MASK } from '../client/redact.ts';
import { same } from './compare.ts';
import { LAST_APPLIED } from './content.ts';

const DATA_FIELDS = ['data', 'stringData'];

/** A result as it may be printed: every Secret in it has its values masked. What holds none is not copied. */
export function maskSecretData(result: Dict): Dict {
  const kind = result.get('kind');
  let masked = result;
  for (const [key, value] of result) {
    const replacement =
      kind === 'Secret' ? maskSecretField(key, value) : maskValue(value, kind === 'SecretList' && key === 'items');
    if (replacement === value) continue;
    if (masked === result) masked = new Map(result);
    masked.set(key, replacement);
  }
  return masked;
}

/** The two sides of a change with a Secret's values masked, so that a diff still shows which keys changed. */
export function maskChange(before: JsonObject, after: JsonObject): [JsonObject, JsonObject] {
  if (before.kind !== 'Secret' && after.kind !== 'Secret') return [before, after];
  return [maskSide(before, after, 'before'), maskSide(after, before, 'after')];
}

/** The items of a SecretList do not state their kind. */
function maskValue(value: Value, isSecret = false): Value {
  if (isDict(value)) {
    return isSecret
      ? new Map(Array.from(value, ([key, item]) => [key, maskSecretField(key, item)]))
      : maskSecretData(value);
  }
  if (!Array.isArray(value)) return value;
  const items = value.map((item) => maskValue(item, isSecret));
  return items.some((item, index) => item !== value[index]) ? items : value;
}

function maskSecretField(key: Value, value: Value): Value {
  if (key === 'data' || key === 'stringData') {
    return isDict(value) ? new Map(Array.from(value.keys(), (name) => [name, MASK])) : value && MASK;
  }
  if (!isDict(value)) return maskValue(value);
  const annotations = key === 'metadata' ? value.get('annotations') : undefined;
  if (!isDict(annotations) || !annotations.has(LAST_APPLIED)) return maskValue(value);
  return new Map(value).set('annotations', new Map(annotations).set(LAST_APPLIED, MASK));
}

function maskSide(side: JsonObject, other: JsonObject, label: string): JsonObject {
  const mask = (mine: Json | undefined, theirs: Json | undefined): string =>
    theirs === undefined || same(mine, theirs) ? MASK : `${MASK} (${label})`;
  const masked = { ...side };
  for (const field of DATA_FIELDS) {
    const values = side[field];
    if (!isJsonObject(values)) masked[field] &&= MASK;
    else
      masked[field] = Object.fromEntries(
        Object.keys(values).map((key) => [key, mask(values[key], own(other[field], key))]),
      );
  }
  const annotations = objectAt(side, 'metadata.annotations');
  if (LAST_APPLIED in annotations) {
    const record = mask(annotations[LAST_APPLIED], objectAt(other, 'metadata.annotations')[LAST_APPLIED]);
    masked.metadata = { ...objectAt(side, 'metadata'), annotations: { ...annotations, [LAST_APPLIED]: record } };
  }
  return masked;
}
