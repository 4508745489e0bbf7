import { isJsonObject, type Json, type JsonObject } from '../../values/json.ts';
import { without } from './compare.ts';
import { own } from './object.ts';

/** A copy without the fields at paths such as `spec.containers[0].env` or `metadata.annotations[a.b/c]`. */
export function hideFields(object: JsonObject, paths: readonly string[] = []): JsonObject {
  return paths.reduce((rest, path) => {
    const steps = Array.from(path.matchAll(/\[([^\]]*)\]|[^.[]+/g), ([plain, bracketed]) => bracketed ?? plain);
    const hidden = remove(rest, steps);
    return isJsonObject(hidden) ? hidden : rest;
  }, object);
}

function remove(value: Json, [step, ...rest]: readonly string[]): Json {
  if (step === undefined) return value;
  const child = Array.isArray(value) ? value[/^\d+$/.test(step) ? Number(step) : -1] : own(value, step);
  if (child === undefined) return value;
  const kept = rest.length > 0 ? remove(child, rest) : undefined;
  // A list or mapping that is left empty goes too.
  const gone = kept === undefined || (kept !== child && Object.keys(kept ?? {}).length === 0);
  if (Array.isArray(value)) return gone ? value.toSpliced(Number(step), 1) : value.with(Number(step), kept);
  if (!isJsonObject(value)) return value;
  return gone ? without(value, [step]) : { ...value, [step]: kept };
}
