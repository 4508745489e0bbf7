import { maskChange, maskResult } from '../../modules/kubernetes/model/mask.ts';
import { MASK } from '../../modules/kubernetes/model/redact.ts';
import { toJsonObject, toValue } from '../../modules/values/json.ts';
import { type Dict, isDict, type Value } from '../../modules/values/value.ts';

/** What to replace in a result before it is printed, as pairs of a path and a mask. The rest stays Ansible's objects. */
export function maskingEdits(result: Dict): Value[] {
  return [...differences(result, maskResult(result), []), ...maskedDiffs(result, [])];
}

/** The diff of an original module has only the fields that changed, so its kind must come from the object beside it. */
function* maskedDiffs(value: Value, path: Value[]): Generator<Value> {
  if (Array.isArray(value)) for (const [index, item] of value.entries()) yield* maskedDiffs(item, [...path, index]);
  if (!isDict(value)) return;
  const [diff, object] = [value.get('diff'), value.get('result')];
  if (isDict(diff) && isDict(object)) {
    const side = (name: string): Dict => {
      const fields = diff.get(name);
      return new Map([['kind', object.get('kind') ?? null], ...(isDict(fields) ? fields : [])]);
    };
    const [before, after] = maskChange(toJsonObject(side('before')), toJsonObject(side('after')));
    yield* differences(side('before'), toValue(before), [...path, 'diff', 'before']);
    yield* differences(side('after'), toValue(after), [...path, 'diff', 'after']);
  }
  for (const key of ['result', 'results']) yield* maskedDiffs(value.get(key) ?? null, [...path, key]);
}

function* differences(plain: Value, masked: Value | undefined, path: Value[]): Generator<Value> {
  if (plain === masked) return;
  if (isDict(plain) && isDict(masked))
    for (const [key, item] of plain) yield* differences(item, masked.get(key), [...path, key]);
  else if (Array.isArray(plain) && Array.isArray(masked))
    for (const [index, item] of plain.entries()) yield* differences(item, masked[index], [...path, index]);
  // A mask that is already there may say which side of a diff it is on.
  else if (isMask(masked) && !isMask(plain)) yield [path, masked];
}

function isMask(value: Value | undefined): value is string {
  return value === MASK || value === `${MASK} (before)` || value === `${MASK} (after)`;
}
