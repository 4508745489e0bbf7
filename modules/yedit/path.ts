import { InputError } from '../values/errors.ts';
import { isDict, MAX_NESTING, typeName, type Value } from '../values/value.ts';

/** A dict's key, or a list's index, which counts from the end if negative. */
export type Step = string | number;
export type Path = readonly Step[];

/**
 * Reads a key such as `spec.containers[0].image`. The empty key is the whole document.
 * A malformed key, with an empty step or a stray bracket, gives `undefined`.
 */
export function parsePath(key: string, separator = '.'): Path | undefined {
  if (separator === '') throw new InputError('separator must not be empty');
  if (key === '') return [];
  const path: Step[] = [];
  const parts = key.split(separator);
  if (parts.length > 1 && parts.at(-1) === '') parts.pop();
  for (const part of parts) {
    const [, name, indexes = ''] = /^([^[\]]*)((?:\[-?\d+\])*)$/.exec(part) ?? [];
    if (!name && !indexes) return undefined;
    if (name) path.push(name);
    for (const [index] of indexes.matchAll(/-?\d+/g)) path.push(Number(index));
  }
  if (path.length > MAX_NESTING) throw new InputError(`a key may have at most ${MAX_NESTING} steps`);
  return path;
}

/** The value at a path, or `undefined` if there is none. */
export function getPath(root: Value, path: Path): Value | undefined {
  let value: Value | undefined = root;
  for (const step of path) value = value === undefined ? undefined : child(value, step);
  return value;
}

/**
 * A copy of `root` with `value` at the path; what is off the path is shared. Missing and null parents become dicts.
 * A path through a scalar or past the end of a list is an error.
 */
export function putPath(root: Value, path: Path, value: Value): Value {
  const put = (holder: Value, depth: number): Value => {
    const step = path[depth];
    if (step === undefined) return value;
    const refuse = (problem: string): never => {
      const where = depth === 0 ? 'the document' : describePath(path.slice(0, depth));
      throw new InputError(`cannot set ${describePath(path)}: ${where} ${problem}`);
    };
    if (typeof step === 'string') {
      if (holder !== null && !isDict(holder)) return refuse(`is of type ${typeName(holder)}, not a dict`);
      return new Map(holder).set(keyFor(holder, step), put(child(holder, step) ?? null, depth + 1));
    }
    if (!Array.isArray(holder)) {
      return refuse(holder === null ? 'does not exist' : `is of type ${typeName(holder)}, not a list`);
    }
    const item = holder.at(step);
    if (item === undefined) return refuse(`has no item ${step}: its length is ${holder.length}`);
    return holder.with(step, put(item, depth + 1));
  };
  return put(root, 0);
}

/** A copy of `root` without what is at the path, or `root` itself if nothing is. The empty path empties it. */
export function removePath(root: Value, path: Path): Value {
  const step = path.at(-1);
  if (step === undefined) return Array.isArray(root) ? [] : new Map();
  if (getPath(root, path) === undefined) return root;
  const parent = path.slice(0, -1);
  const holder = getPath(root, parent);
  if (Array.isArray(holder)) return putPath(root, parent, holder.toSpliced(Number(step), 1));
  const rest = new Map(isDict(holder) ? holder : []);
  rest.delete(keyFor(rest, String(step)));
  return putPath(root, parent, rest);
}

export function describePath(path: Path): string {
  return path.map((step, at) => (typeof step === 'number' ? `[${step}]` : at === 0 ? step : `.${step}`)).join('');
}

function child(holder: Value, step: Step): Value | undefined {
  if (typeof step === 'number') return Array.isArray(holder) ? holder.at(step) : undefined;
  return isDict(holder) ? holder.get(keyFor(holder, step)) : undefined;
}

/** The step `80` also finds a key that YAML read as the integer 80. */
export function keyFor(holder: Value, step: string): Value {
  const numbered = isDict(holder) && !holder.has(step) && /^(?:0|[1-9]\d*)$/.test(step) && holder.has(Number(step));
  return numbered ? Number(step) : step;
}
