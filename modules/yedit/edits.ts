import { InputError } from '../values/errors.ts';
import { isDict, typeName, type Value } from '../values/value.ts';
import { describePath, getPath, type Path, putPath, removePath } from './path.ts';
import { same } from './same.ts';

/** Which item of a list is meant: by position, or the first that is one of `values`, tried in order. */
export interface Selection {
  readonly index?: number | undefined;
  readonly values?: readonly Value[] | undefined;
}

/** Each function here gives the edited data, and leaves what it was given as it is. */
export function put(data: Value, path: Path, value: Value): Value {
  if (same(getPath(data, path) ?? null, value)) return data;
  return path.length > 0 || isDict(value) || Array.isArray(value) ? putPath(data, path, value) : data;
}

/** An index past either end of the list means that end. */
export function insert(data: Value, path: Path, value: Value, index: number): Value {
  const list = getPath(data, path) ?? [];
  return Array.isArray(list) ? putPath(data, path, list.toSpliced(index, 0, value)) : data;
}

export function append(data: Value, path: Path, value: Value): Value {
  return insert(data, path, value, Infinity);
}

/** Merges into a dict. In a list it replaces the selected item, or with none selected adds the value if missing. */
export function update(data: Value, path: Path, value: Value, selection: Selection): Value {
  const target = getPath(data, path);
  if (isDict(target)) {
    if (isDict(value)) return putPath(data, path, new Map([...target, ...value]));
    throw new InputError(`cannot update the dict at '${describePath(path)}' with a value of type ${typeName(value)}`);
  }
  if (!Array.isArray(target)) return data;
  const index = selection.values ? find(target, selection.values) : selection.index;
  if (index !== undefined) return putPath(data, [...path, index], value);
  return selection.values || find(target, [value]) !== undefined ? data : append(data, path, value);
}

/** Removes the selected item of a list, or key of a dict. */
export function removeMember(data: Value, path: Path, { index, values }: Selection): Value {
  const target = getPath(data, path);
  if (isDict(target)) {
    if (!values) throw new InputError('index selects an item of a list, but the document is a dict');
    const found = find([...target.keys()], values);
    return found === undefined ? data : putPath(data, path, new Map([...target].toSpliced(found, 1)));
  }
  if (!Array.isArray(target)) return data;
  const found = values ? find(target, values) : index;
  if (found === undefined) return data;
  if (target.at(found) === undefined) throw new InputError(`no item ${found}: the list's length is ${target.length}`);
  return removePath(data, [...path, found]);
}

function find(list: readonly Value[], candidates: readonly Value[]): number | undefined {
  return candidates.map((value) => list.findIndex((item) => same(item, value))).find((index) => index >= 0);
}
