import type { Group, Part, Stop } from './route.ts';

/**
 * Where a host stands: just after the last stop that it took. It moves only when the host takes another, so a host
 * that is failed while it waits goes to the `rescue` of the block that it was last in. Cursors are never changed.
 */
export interface Cursor {
  readonly outer: Cursor | undefined;
  /** Absent for the play itself, and for what an include or a flush has brought in. */
  readonly group: Group | undefined;
  readonly section: 'block' | 'rescue' | 'always' | 'over';
  readonly parts: readonly Part[];
  readonly index: number;
  /** The group has a failure that no `rescue` has dealt with yet. */
  readonly failed: boolean;
}

/** The next stop with the cursor after it, or how the host ends if it has none. */
export type Move =
  { readonly stop: Stop; readonly cursor: Cursor } | { readonly stop?: undefined; readonly failed: boolean };

/** Before the first of `parts`, which come ahead of whatever is left of `outer`. */
export function before(parts: readonly Part[], outer?: Cursor): Cursor {
  return { outer, group: undefined, section: 'block', parts, index: 0, failed: false };
}

export function finished(failed: boolean): Cursor {
  return turnTo(before([]), 'over', failed);
}

export function nextMove(from: Cursor, passesOver: (stop: Stop) => boolean): Move {
  for (let cursor = from; ; ) {
    const { outer, group, section, parts, index, failed } = cursor;
    const part = parts[index];
    if (part) {
      cursor = { outer, group, section, parts, index: index + 1, failed };
      if (part.kind === 'group') cursor = turnTo({ outer: cursor, group: part }, 'block', false);
      else if (!passesOver(part)) return { stop: part, cursor };
    } else if (group && (section === 'block' || section === 'rescue')) cursor = turnTo(cursor, 'always', false);
    // A failure at the top of the play ends it for the host, even if the error is cleared afterwards.
    else if (!outer || (section === 'over' && !outer.outer)) return { failed };
    else cursor = failed ? afterFailure(outer) : outer;
  }
}

/** On to the innermost group's `rescue`, or else its `always`, or else out of it. */
export function afterFailure(cursor: Cursor): Cursor {
  const { outer, group, section } = cursor;
  if (section === 'over') return cursor;
  if (!group) return outer ? afterFailure(outer) : finished(true);
  if (section === 'block' && group.rescue.length > 0) return turnTo(cursor, 'rescue', true);
  return turnTo(cursor, section !== 'always' && group.always.length > 0 ? 'always' : 'over', true);
}

export function withoutFailures(cursor: Cursor): Cursor {
  return { ...cursor, failed: false, outer: cursor.outer && withoutFailures(cursor.outer) };
}

/** After `end_host` and its like. A failure stands if the outermost block holds it, unless a `rescue` ends the host. */
export function afterEnding(cursor: Cursor): Cursor {
  const groups = levelsOf(cursor).filter(({ group }) => group);
  return finished(groups[0]?.section !== 'rescue' && (groups.at(-1) ?? cursor).failed);
}

/** Whether a failure here counts as rescued. A handler's does anywhere in an outermost block that has a `rescue`. */
export function isRescuable(cursor: Cursor): boolean {
  const levels = levelsOf(cursor);
  const guarded = levels.filter(({ group }) => group?.rescue.length);
  return guarded.some((level) => level.section === 'block' || (level === levels.at(-2) && isInHandlers(cursor)));
}

export function isInHandlers(cursor: Cursor): boolean {
  return levelsOf(cursor).some(({ parts }) => parts[0]?.kind === 'handler');
}

/** The handler that the host took last, if it is among handlers. */
export function lastHandler(cursor: Cursor): Stop | undefined {
  return levelsOf(cursor)
    .map(({ parts, index }) => parts[index - 1])
    .find((part) => part?.kind === 'handler');
}

/** The innermost first. */
function levelsOf(cursor: Cursor): Cursor[] {
  const levels: Cursor[] = [];
  for (let level: Cursor | undefined = cursor; level; level = level.outer) levels.push(level);
  return levels;
}

function turnTo(
  { outer, group }: Pick<Cursor, 'outer' | 'group'>,
  section: Cursor['section'],
  failed: boolean,
): Cursor {
  return { outer, group, section, parts: (section !== 'over' && group?.[section]) || [], index: 0, failed };
}
