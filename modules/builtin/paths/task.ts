import { lutimesSync } from 'node:fs';
import type { Arguments } from '#generated/specs/file.js';
import { type AttributeDiff, setAttributes } from '../../sdk/files/attributes.ts';
import type { FileState } from '../../sdk/files/describe.ts';
import { statusOf } from '../../sdk/files/status.ts';
import type { ModuleContext } from '../../sdk/module.ts';

/** One call of `file`, with what was observed. */
export interface PathTask {
  /** Absolute. */
  readonly path: string;
  /** As the result shows it. */
  readonly shown: string;
  readonly state: FileState;
  /** The wanted times in seconds since 1970, where they are not to be preserved. */
  readonly times: { readonly atime: number | undefined; readonly mtime: number | undefined };
  readonly args: Arguments;
  readonly context: ModuleContext;
  readonly diff: AttributeDiff;
}

/** Sets the task's attributes and times on a path. Says whether any differed. */
export function applyAttributes({ args, times, context, diff }: PathTask, path: string): boolean {
  const changed = setAttributes(path, args, context, diff);
  const status = times.atime === undefined && times.mtime === undefined ? undefined : statusOf(path);
  if (!status) return changed;
  const before = { atime: status.atimeMs / 1000, mtime: status.mtimeMs / 1000 };
  const after = { atime: times.atime ?? before.atime, mtime: times.mtime ?? before.mtime };
  const differing = (['atime', 'mtime'] as const).filter((key) => before[key] !== after[key]);
  for (const key of differing) [diff.before[key], diff.after[key]] = [before[key], after[key]];
  if (differing.length > 0 && !context.checkMode)
    lutimesSync(path, new Date(after.atime * 1000), new Date(after.mtime * 1000));
  return changed || differing.length > 0;
}
