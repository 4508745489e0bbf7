import type { Value } from '../../values/value.ts';
import {
  beforeBlanks,
  columnOf,
  lineEnd,
  lineStart,
  marginOf,
  nextLineStart,
  previousLineEnd,
  type Splice,
  skip,
  startsLine,
} from './lines.ts';
import type { Entry, Node } from './outline.ts';
import { type Block, type Member, membersOf, type Writer } from './writer.ts';

/** Where a node stands: in an entry of a collection. */
export interface Slot {
  readonly parent: Node;
  readonly entry: Entry;
}

/** Writes another value in a node's place. Its anchor, its quotes and the comment after it stay. */
export function replaceNode(text: string, node: Node, slot: Slot | undefined, value: Value, writer: Writer): Splice[] {
  const { tag, start, end, lead } = node;
  const dropsTag = tag && text.slice(tag.start, tag.end) !== '!unsafe';
  const untag = dropsTag ? [cut(beforeBlanks(text, tag.start), tag.end)] : [];
  writer.at(lineEnd(text, end));
  if (!slot) {
    const indented = writeRoot(value, writer).replaceAll('\n', `\n${marginOf(text, start)}`);
    return [...untag, { start, end, text: startsLine(text, start) ? indented : writer.flow(value) }];
  }
  const { parent, entry } = slot;
  const quote = start < end && (text[start] === '"' || text[start] === "'") ? text[start] : '';
  const gap = start === end ? ' ' : '';
  if (parent.form !== 'block') {
    const margin = startsLine(text, entry.start) ? marginOf(text, entry.start) : undefined;
    return [...untag, { start, end, text: gap + writer.flow(value, margin, quote) }];
  }
  const below = lineEnd(text, lead) < start;
  const members = membersOf(value);
  const column = columnOf(text, entry.start);
  let block: Block;
  if (members.length === 0 || entry.key) block = writer.block(value, column, false, quote);
  else if (node.anchored || tag) block = { head: '', body: writer.blockMembers(members, column + 2) };
  else block = writer.block(value, below || gap ? column : columnOf(text, start) - 2, true);
  const staysFlow = node.form === 'flow' && node.entries.length > 0 && members.length > 0;
  const { head, body } = staysFlow ? { head: writer.flow(value), body: '' } : block;
  if (below && (node.form === 'block' || node.form === 'literal' || body)) {
    const rest = { start: lineEnd(text, lead), end: lineEnd(text, end), text: body };
    return [...untag, { start: lead, end: lead, text: head && ` ${head}` }, rest];
  }
  const headEnd = node.form === 'literal' ? skip(text, start, /[^\s#]*/y) : end;
  const beforeComment = text[headEnd] === '#' ? ' ' : '';
  return [
    ...untag,
    { start: head ? start : lead, end: headEnd, text: (head && gap + head) + beforeComment },
    { start: lineEnd(text, headEnd), end: lineEnd(text, end), text: body },
  ];
}

export function writeRoot(value: Value, writer: Writer): string {
  const members = membersOf(value);
  return members.length === 0 || writer.json ? writer.flow(value, '') : writer.blockMembers(members, 0).slice(1);
}

/** Takes out some, but not all, of a collection's entries, each with the comment on its line. */
export function removeEntries(text: string, { entries, form }: Node, removed: ReadonlySet<Entry>): Splice[] {
  const kept = entries.filter((entry) => !removed.has(entry));
  const [first, last, final] = [kept[0], kept.at(-1), entries.at(-1)];
  if (!first || !last || !final) return [];
  if (form === 'block') {
    const afterDash = !startsLine(text, entries[0]?.start ?? 0);
    return [...removed].map(({ start, end }) => {
      if (start > first.start) return cut(previousLineEnd(text, start), lineEnd(text, end));
      if (afterDash) return cut(start, skip(text, lineEnd(text, end), /\s*/y));
      return cut(lineStart(text, start), nextLineStart(text, end));
    });
  }
  const splices = [...removed].map(({ start, end, comma }) => {
    const stop = comma === undefined ? end : comma + 1;
    const after = skip(text, stop, /[ \t]*/y);
    const endsLine = /[#\r\n]/.test(text.charAt(after));
    if (endsLine && startsLine(text, start)) return cut(lineStart(text, start), nextLineStart(text, stop));
    return start < last.start && !endsLine ? cut(start, after) : cut(beforeBlanks(text, start), stop);
  });
  const dangling = final.comma === undefined ? last.comma : undefined;
  return dangling === undefined ? splices : [cut(dangling, dangling + 1), ...splices];
}

/** Adds members to a collection that has entries, before the one at `position` or else at the end. */
export function insertMembers(
  text: string,
  { entries, form }: Node,
  position: number,
  members: readonly Member[],
  writer: Writer,
): Splice[] {
  const [previous, following] = [entries[position - 1], entries[position]];
  const neighbour = previous ?? following;
  if (!neighbour) return [];
  if (form === 'block') {
    const column = columnOf(text, neighbour.start);
    const lines = writer.at(lineEnd(text, neighbour.end)).blockMembers(members, column);
    if (previous) return [insert(lineEnd(text, previous.end), lines)];
    return [insert(neighbour.start, `${lines.slice(column + 1)}\n${' '.repeat(column)}`)];
  }
  const margin = startsLine(text, neighbour.start) ? marginOf(text, neighbour.start) : undefined;
  const separator = margin === undefined ? writer.comma : `,\n${margin}`;
  const written = members.map((member) => writer.flowMember(member, margin)).join(separator);
  if (following) return [insert(following.start, written + separator)];
  const { end, comma } = neighbour;
  const after = skip(text, comma === undefined ? end : comma + 1, /[ \t]*/y);
  // Ansible's parser wants a space between the colon of a blank value and a comma.
  const gap = text[end - 1] === ':' ? ' ' : '';
  if (margin === undefined || !/[#\r\n]/.test(text.charAt(after))) return [insert(end, gap + separator + written)];
  const line = `\n${margin}${written}${comma === undefined ? '' : ','}`;
  return [insert(end, comma === undefined ? `${gap},` : ''), insert(lineEnd(text, after), line)];
}

function cut(start: number, end: number): Splice {
  return { start, end, text: '' };
}

function insert(offset: number, text: string): Splice {
  return { start: offset, end: offset, text };
}
