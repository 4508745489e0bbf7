import { dirname } from 'node:path';
import { type FileAttributes, setAttributes } from '../../sdk/files/attributes.ts';
import { digest } from '../../sdk/files/digest.ts';
import { backUp, type Content, replaceFile } from '../../sdk/files/replace.ts';
import { realPath, statusOf } from '../../sdk/files/status.ts';
import { type ModuleContext, ModuleFailure } from '../../sdk/module.ts';
import type { JsonObject } from '../../values/json.ts';
import { contentDiff } from './diff.ts';
import { validateContent } from './stage.ts';

export interface Placement extends FileAttributes {
  readonly backup?: boolean;
  readonly follow?: boolean;
  readonly validate?: string;
  /** What the diff calls the new content. */
  readonly sourceName?: string | undefined;
}

export interface Placed {
  readonly dest: string;
  readonly checksum: string;
  readonly changed: boolean;
  /** Whether the content changed, rather than only the attributes. */
  readonly written: boolean;
  readonly backup_file?: string | undefined;
  readonly diff?: JsonObject | undefined;
}

/** Makes a path a file with this content and these attributes, touching only what differs. */
export async function placeFile(
  path: string,
  content: Content,
  wanted: Placement,
  context: ModuleContext,
): Promise<Placed> {
  const dest = wanted.follow && statusOf(path)?.isSymbolicLink() ? realPath(path) : path;
  const status = statusOf(dest);
  if (status?.isDirectory()) throw new ModuleFailure(`Destination ${dest} is a directory`);
  const checksum = digest(content);
  if (status?.isFile() && digest({ from: dest }) === checksum) {
    const diff = { before: { path: dest }, after: { path: dest } };
    const changed = setAttributes(dest, wanted, context, diff);
    return { dest, checksum, changed, written: false, diff: context.diffMode && changed ? diff : undefined };
  }
  const diff = context.diffMode ? contentDiff(dest, content, wanted.sourceName ?? dest) : undefined;
  const placed = { dest, checksum, changed: true, written: true, diff };
  if (context.checkMode) return placed;
  if (!statusOf(dirname(dest), true)) throw new ModuleFailure(`Destination directory ${dirname(dest)} does not exist`);
  await validateContent(dest, content, wanted, context);
  const backup_file = wanted.backup && statusOf(dest, true)?.isFile() ? backUp(dest, context.env) : undefined;
  replaceFile(dest, content, wanted, context, false);
  return { ...placed, backup_file };
}
