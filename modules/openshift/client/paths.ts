import { isKubeObject, type KubeObject } from '../../kubernetes/model/object.ts';
import { InputError } from '../../values/errors.ts';
import { toJson, toValue } from '../../values/json.ts';
import { str } from '../../values/text.ts';
import type { Dict, Value } from '../../values/value.ts';
import { type Path, parsePath, putPath } from '../../yedit/path.ts';

/** A copy of an object with each value put at its path, such as `spec.containers[0].image`. */
export function withValuesAt(object: KubeObject, values: Dict, separator?: string): KubeObject {
  let data = toValue(object);
  for (const [key, value] of values) data = putPath(data, requirePath(str(key), separator), value);
  return asKubeObject(data);
}

export function requirePath(key: string, separator?: string): Path {
  const path = parsePath(key, separator);
  if (!path) throw new InputError(`The path '${key}' has an empty step or a stray bracket`);
  return path;
}

export function asKubeObject(data: Value): KubeObject {
  const object = toJson(data);
  if (!isKubeObject(object)) throw new InputError('The edits leave an object without its kind or metadata');
  return object;
}
