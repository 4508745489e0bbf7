import { keyIn } from '../../values/equality.ts';
import { InputError } from '../../values/errors.ts';
import { dumpJson } from '../../values/json-dump.ts';
import { parseValue } from '../../values/json-parse.ts';
import type { Source } from '../../values/place.ts';
import { isDict, type Value } from '../../values/value.ts';
import { describePath, keyFor, type Path } from '../path.ts';
import { same } from '../same.ts';
import { applySplices } from './lines.ts';
import { type Entry, entryAt, type Node, readOutline } from './outline.ts';
import { patchText } from './patch.ts';
import { writeRoot } from './splices.ts';
import { Writer } from './writer.ts';

/** A YAML or JSON text with its data. */
export interface Document extends Source {
  readonly json: boolean;
  readonly root: Node | undefined;
  readonly data: Value;
}

const MAX_PASSES = 8;

export function readDocument({ name, text }: Source, json: boolean): Document {
  const data = json && text.trim() !== '' ? parseValue(text, name) : undefined;
  const root = readOutline({ name, text });
  return { name, text, json, root, data: data ?? root?.value ?? null };
}

/**
 * The document changed to hold `data`, which differs from its own at `focus`. Aliases elsewhere follow their anchors.
 * The new text is read back, and is returned only if it holds just that. `removed` is the path of what was taken out.
 */
export function rewrite(document: Document, data: Value, focus: Path, removed?: Path): Document {
  const intended = document.json ? parseValue(dumpJson(data)) : data;
  const rewritten = converge(document, intended, focus, removed && entryAt(document.root, removed));
  if (rewritten) return rewritten;
  const target = describePath(focus) || 'the top level';
  throw new InputError(`cannot change ${target} in ${document.name} without changing other data; nothing was written`);
}

function converge(start: Document, intended: Value, focus: Path, doomed: Entry | undefined): Document | undefined {
  let [document, goal] = [start, intended];
  for (let pass = 0; pass < MAX_PASSES; pass++) {
    const { name, text, root, json, data } = document;
    const writer = new Writer(text, root, json);
    const patched = root ? patchText(text, root, data, goal, writer, doomed) : fill(text, writeRoot(goal, writer));
    try {
      document = readDocument({ name, text: patched }, json);
    } catch (error) {
      if (error instanceof InputError) return undefined;
      throw error;
    }
    goal = document.root ? withAliasesFollowed(document.root, intended, focus) : intended;
    if (same(document.data, goal)) return document;
  }
  return undefined;
}

/** Puts the first data into a text that has only comments and document marks. */
function fill(text: string, written: string): string {
  const offset = /^\.\.\./m.exec(text)?.index ?? text.length;
  const lead = offset === 0 || /[\r\n]/.test(text.charAt(offset - 1)) ? '' : '\n';
  return applySplices(text, [{ start: offset, end: offset, text: `${lead}${written}\n` }]);
}

/** `intended`, but with what `node` now gets from aliases and merges, except at the focus. */
function withAliasesFollowed(node: Node, intended: Value, focus: Path | undefined): Value {
  if (focus?.length === 0) return intended;
  const { value, entries } = node;
  if (node.form === 'alias') return focus ? intended : value;
  const [step, ...rest] = focus ?? [];
  if (Array.isArray(value) && Array.isArray(intended)) {
    const focused = typeof step === 'number' && step < 0 ? step + intended.length : step;
    return intended.map((item, index) => {
      const entry = entries[index];
      return entry ? withAliasesFollowed(entry.node, item, index === focused ? rest : undefined) : item;
    });
  }
  if (!isDict(value) || !isDict(intended)) return intended;
  const focused = typeof step === 'string' ? keyFor(intended, step) : undefined;
  const own = new Map(
    entries.filter(({ merges }) => !merges).map((entry) => [keyIn(intended, entry.key?.value ?? null), entry.node]),
  );
  const merged = entries.some(({ merges }) => merges);
  const inherits = (key: Value): boolean => merged && key !== focused && !own.has(key);
  const followed = new Map([...value].filter(([key]) => inherits(keyIn(intended, key))));
  for (const [key, item] of intended) {
    const child = own.get(key);
    if (child) followed.set(key, withAliasesFollowed(child, item, key === focused ? rest : undefined));
    else if (!inherits(key)) followed.set(key, item);
  }
  return followed;
}
