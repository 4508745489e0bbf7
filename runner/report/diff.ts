import { structuredPatch } from 'diff';
import { dumpJson } from '../../modules/values/json-dump.ts';
import { str } from '../../modules/values/text.ts';
import { type Dict, isDict, type Value } from '../../modules/values/value.ts';

/** Past this many differing lines, finding the shortest diff takes too long to be worth it. */
const MAX_EDITS = 5000;

/** The lines of a result's `diff`: one `{before, after}` or `{prepared}`, or a list of them. */
export function diffLines(diff: Value, context: number): string[] {
  if (Array.isArray(diff)) return diff.flatMap((part) => diffLines(part, context));
  if (!isDict(diff)) return [];
  const lines = Object.entries(NOTES).flatMap(([key, note]) => (diff.has(key) ? [`diff skipped: ${note}`] : []));
  if (diff.has('before') && diff.has('after')) lines.push(...unified(diff, context));
  if (diff.has('prepared')) lines.push(...str(diff.get('prepared') ?? '').split('\n'));
  return lines;
}

const NOTES = {
  dst_binary: 'the destination is binary',
  src_binary: 'the source is binary',
  dst_larger: 'destination file is too large',
  src_larger: 'source file is too large',
};

function unified(diff: Dict, context: number): string[] {
  const [before = '', after = ''] = ['before', 'after'].map((side) => {
    const value = diff.get(side) ?? '';
    return isDict(value) || Array.isArray(value)
      ? `${dumpJson(value, { indent: 4, sortKeys: true, ensureAscii: false })}\n`
      : str(value);
  });
  if (before === after) return [];
  const header = (side: string): string =>
    diff.get(`${side}_header`) ? `${side}: ${str(diff.get(`${side}_header`) ?? '')}` : side;
  const patch = structuredPatch('', '', before, after, '', '', { context, maxEditLength: MAX_EDITS });
  const hunks = patch?.hunks.flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
    `@@ -${range(oldStart, oldLines)} +${range(newStart, newLines)} @@`,
    ...lines,
  ]);
  return [
    `--- ${header('before')}`,
    `+++ ${header('after')}`,
    ...(hunks ?? [`diff skipped: more than ${MAX_EDITS} lines differ`]),
    '',
  ];
}

function range(start: number, length: number): string {
  return length === 1 ? String(start) : `${length === 0 ? start - 1 : start},${length}`;
}
