import { keyIn } from '../../values/equality.ts';
import { type Dict, isDict, type Value } from '../../values/value.ts';
import { same } from '../same.ts';
import { applySplices, type Splice } from './lines.ts';
import { type Entry, type Node, nodesOf } from './outline.ts';
import { insertMembers, removeEntries, replaceNode, type Slot } from './splices.ts';
import { type Member, membersOf, Verbatim, type Writer } from './writer.ts';

/**
 * Moves a text from the data `before` toward `after`, touching only what differs. It may take more than one pass:
 * a collection loses entries in one and gains them in the next. Of equal items side by side, `doomed` is the one to go.
 */
export function patchText(
  text: string,
  root: Node,
  before: Value,
  after: Value,
  writer: Writer,
  doomed?: Entry,
): string {
  const patcher = new Patcher(text, writer, doomed);
  patcher.visit(root, undefined, before, after);
  return applySplices(text, patcher.splices);
}

/** What becomes of a collection: the entries that stay, each with its old and new value, and the members to add. */
interface Plan {
  readonly kept: ReadonlyMap<Entry, readonly [before: Value, after: Value]>;
  readonly added: readonly Member[];
  readonly position: number;
}

class Patcher {
  readonly splices: Splice[] = [];
  /** Anchored nodes that are being removed. Their aliases are written out. */
  private readonly lost = new Set<Node | undefined>();

  constructor(
    private readonly text: string,
    private readonly writer: Writer,
    private readonly doomed: Entry | undefined,
  ) {}

  visit(node: Node, slot: Slot | undefined, before: Value, after: Value): void {
    const unchanged = same(before, after);
    if (node.form === 'alias') {
      if (this.lost.has(node.target)) this.replace(node, slot, after);
      else if (!unchanged) this.replace(node, slot, this.extendAlias(node, after));
      return;
    }
    if (unchanged && (this.lost.size === 0 || node.entries.length === 0)) return;
    const plan = node.form === 'pair' ? undefined : planFor(node, before, after, this.doomed);
    if (plan && plan.kept.size > 0) this.follow(node, plan);
    else this.replace(node, slot, after);
  }

  private follow(parent: Node, { kept, added, position }: Plan): void {
    const removed = new Set(parent.entries.filter((entry) => !kept.has(entry)));
    for (const entry of parent.entries) {
      const values = kept.get(entry);
      if (values) this.visit(entry.node, { parent, entry }, ...values);
      else this.lose(entry);
    }
    if (removed.size > 0) this.add(removeEntries(this.text, parent, removed));
    else if (added.length > 0) this.add(insertMembers(this.text, parent, position, added, this.writer));
  }

  private replace(node: Node, slot: Slot | undefined, value: Value): void {
    for (const entry of node.entries) this.lose(entry);
    this.add(replaceNode(this.text, node, slot, value, this.writer));
  }

  /** An alias of a dict becomes a merge of it, to which the next pass adds the keys that differ. */
  private extendAlias({ value, start, end }: Node, after: Value): Value {
    const extended = isDict(value) && isDict(after) && [...value.keys()].every((key) => after.has(key));
    return extended ? new Map([[new Verbatim('<<'), new Verbatim(this.text.slice(start, end))]]) : after;
  }

  private lose(entry: Entry): void {
    for (const node of [entry.key, ...nodesOf(entry.node)]) if (node?.anchored) this.lost.add(node);
  }

  private add(splices: readonly Splice[]): void {
    for (const splice of splices) this.splices.push(splice);
  }
}

function planFor({ entries }: Node, before: Value, after: Value, doomed: Entry | undefined): Plan | undefined {
  if (isDict(before) && isDict(after)) return planDict(entries, before, after);
  return Array.isArray(before) && Array.isArray(after) ? planList(entries, before, after, doomed) : undefined;
}

function planDict(entries: readonly Entry[], before: Dict, after: Dict): Plan {
  const keyOf = (entry: Entry): Value => keyIn(after, entry.key?.value ?? null);
  // Of a repeated key, the last one counts.
  const own = new Map(entries.filter((entry) => !entry.merges).map((entry) => [keyOf(entry), entry]));
  const kept = new Map<Entry, [Value, Value]>();
  for (const entry of entries) {
    const { value } = entry.node;
    if (entry.merges) {
      const inherited = [value].flat().flatMap((part) => (isDict(part) ? [...part.keys()] : []));
      if (inherited.every((key) => after.has(keyIn(after, key)))) kept.set(entry, [value, value]);
      continue;
    }
    const wanted = after.get(keyOf(entry));
    if (wanted === undefined || (entry.bare && wanted !== null)) continue;
    const shadowed = own.get(keyOf(entry)) !== entry;
    kept.set(entry, shadowed ? [value, value] : [before.get(keyIn(before, keyOf(entry))) ?? null, wanted]);
  }
  const added = [...after].filter(([key, value]) => !own.has(key) && !same(before.get(keyIn(before, key)), value));
  return { kept, added, position: entries.length };
}

/** Items that match at either end stay. Those between are paired in order, and the rest removed or added. */
function planList(entries: readonly Entry[], before: Value[], after: Value[], doomed: Entry | undefined): Plan {
  const shorter = Math.min(before.length, after.length);
  const headLimit = after.length < before.length ? Math.max(doomed ? entries.indexOf(doomed) : 0, 0) : shorter;
  let [head, tail] = [0, 0];
  while (head < headLimit && same(before[head], after[head])) head++;
  while (head + tail < shorter && same(before.at(-1 - tail), after.at(-1 - tail))) tail++;
  const position = shorter - tail;
  const kept = new Map<Entry, [Value, Value]>();
  entries.forEach((entry, index) => {
    const fromEnd = index - before.length;
    const wanted = index < position ? after[index] : fromEnd >= -tail ? after.at(fromEnd) : undefined;
    if (wanted !== undefined) kept.set(entry, [before[index] ?? null, wanted]);
  });
  return { kept, added: membersOf(after.slice(position, after.length - tail)), position };
}
