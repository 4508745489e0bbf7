import type { Arguments } from '#generated/specs/yedit.js';
import type { ModuleContext } from '../sdk/module.ts';
import { InputError } from '../values/errors.ts';
import type { Value } from '../values/value.ts';
import { append, insert, put, removeMember, update } from './edits.ts';
import { getPath, type Path, parsePath, removePath } from './path.ts';
import { same } from './same.ts';
import { type Document, rewrite } from './text/document.ts';
import { readSought, readValue } from './values.ts';

export type Edit = NonNullable<Arguments['edits']>[number];

export interface EditResult {
  readonly key: string;
  edit: Value;
}

/** Applies a task's edits to data, and to the text that holds it, if there is one. */
export class Editor {
  constructor(
    public data: Value,
    public document: Document | undefined,
    private readonly separator: string,
    private readonly context: ModuleContext,
  ) {}

  get(key: string): Value {
    const path = this.pathOf(key);
    return (path && getPath(this.data, path)) ?? null;
  }

  /** One result for each edit that changed something. */
  edit(edits: readonly Edit[]): EditResult[] {
    const results: EditResult[] = [];
    // As in openshift-ansible, a result also shows the updates and appends that directly follow its edit.
    let open: EditResult[] = [];
    for (const edit of edits) {
      const path = this.pathOf(edit.key);
      const inPlace = path && edit.action !== 'put' && (getPath(this.data, path) ?? null) !== null;
      if (!path || !this.commit(this.applied(edit, path), path)) continue;
      const result = { key: edit.key, edit: this.data };
      results.push(result);
      open = inPlace ? [...open, result] : [result];
      for (const earlier of open) earlier.edit = this.data;
    }
    return results;
  }

  /** Says whether anything was removed. */
  remove({ key, value, index, update: fromWithin }: Arguments): boolean {
    const path = this.pathOf(key);
    if (!path) return false;
    const values = value === undefined ? undefined : readSought(value, 'str');
    if (fromWithin) return this.commit(removeMember(this.data, path, { values: values ?? [null] }), path);
    const selects = values !== undefined || index !== undefined;
    if (selects && path.length === 0) return this.commit(removeMember(this.data, path, { values, index }), path);
    if (selects) this.context.warn(`value and index are ignored without update: true, so all of ${key} is removed.`);
    return this.commit(removePath(this.data, path), path.slice(0, -1), path);
  }

  private applied(edit: Edit, path: Path): Value {
    const value = readValue(edit.value ?? null, edit.value_type ?? '');
    if (edit.action === 'append') return append(this.data, path, value);
    if (edit.action === 'insert') {
      if (edit.index === undefined) throw new InputError(`index is required to insert into ${edit.key}`);
      return insert(this.data, path, value, edit.index);
    }
    if (edit.action !== 'update') return put(this.data, path, value);
    const current = edit.curr_value ?? '';
    const values = current === '' ? undefined : readSought(current, edit.curr_value_format ?? 'yaml');
    return update(this.data, path, value, { values, index: edit.index });
  }

  private commit(data: Value, focus: Path, removed?: Path): boolean {
    const before = this.data;
    if (same(before, data)) return false;
    this.document &&= rewrite(this.document, data, focus, removed);
    this.data = this.document?.data ?? data;
    return !same(before, this.data);
  }

  private pathOf(key: string): Path | undefined {
    const path = parsePath(key, this.separator);
    if (!path) this.context.warn(`The key '${key}' has an empty step or a stray bracket, so it matches nothing.`);
    return path;
  }
}

const EDIT_KEYS = new Set(['key', 'value', 'value_type', 'action', 'index', 'curr_value', 'curr_value_format']);

/** Roles put stray keys in edits. One that may be a misspelt `value`, or stand for an action, would lose data. */
export function checkEdit(edit: Edit, { warn }: ModuleContext): Edit {
  const stray = Object.keys(edit).filter((name) => !EDIT_KEYS.has(name));
  if (stray.length === 0) return edit;
  const problem = `The edit of ${edit.key} has the unknown ${stray.join(', ')}`;
  const action = stray.find((name) => /^(?:append|insert|update)$/.test(name));
  if (action && edit.action === 'put') throw new InputError(`${problem}: write action: ${action}`);
  if (edit.value === undefined) throw new InputError(`${problem}, and no value`);
  warn(`${problem}, which is ignored.`);
  return edit;
}
