import { readFileSync } from 'node:fs';
import { PERMISSION_BITS } from '../sdk/files/mode.ts';
import { replaceFile } from '../sdk/files/replace.ts';
import { statusOf } from '../sdk/files/status.ts';
import { decodeFile } from '../sdk/files/text.ts';
import type { ModuleContext, ModuleResult } from '../sdk/module.ts';
import { InputError } from '../values/errors.ts';
import { parseValue } from '../values/json-parse.ts';
import { type Document, readDocument } from './text/document.ts';

/** An edit holds the place of every value twice over, which takes far more memory than the text. */
const MAX_FILE_BYTES = 4 * 1024 * 1024;

/** The file being edited, as it was found. A missing one is an empty document. */
export interface EditedFile {
  readonly document: Document;
  readonly byteOrderMark: string;
  /** Absent if the file is. */
  readonly mode: number | undefined;
}

export function openFile(path: string, json: boolean): EditedFile {
  const status = statusOf(path, true);
  if (status && !status.isFile()) throw new InputError(`${path} is not a regular file`);
  if (status && status.size > MAX_FILE_BYTES) {
    throw new InputError(`${path} is larger than the limit of ${MAX_FILE_BYTES} bytes`);
  }
  const bytes = status ? readFileSync(path) : Buffer.alloc(0);
  const text = decodeFile(bytes, path);
  const byteOrderMark = bytes.toString('utf8', 0, 3) === '\ufeff' ? '\ufeff' : '';
  const document = readDocument({ name: path, text }, json || looksLikeJson(path, text));
  return { document, byteOrderMark, mode: status && status.mode & PERMISSION_BITS };
}

/** Writes the new text, after a backup if there is a suffix for one. Gives the result's `diff` and `backup_file`. */
export function saveFile(
  { document, byteOrderMark, mode }: EditedFile,
  text: string,
  backupSuffix: string | undefined,
  context: ModuleContext,
): ModuleResult {
  const { name } = document;
  const backup =
    backupSuffix === undefined || mode === undefined || context.checkMode ? undefined : name + backupSuffix;
  if (backup) replaceFile(backup, { from: name }, { mode }, context, false);
  replaceFile(name, byteOrderMark + text, {}, context);
  const diff = { before_header: name, after_header: name, before: document.text, after: text };
  return { backup_file: backup, diff: context.diffMode ? diff : undefined };
}

/** `.20240131T235959`, in local time. */
export function timeSuffix(): string {
  const now = new Date();
  const local = new Date(now.getTime() - now.getTimezoneOffset() * 60_000);
  return `.${local.toISOString().slice(0, 19).replace(/[-:]/g, '')}`;
}

/** JSON is also YAML, so tasks often leave `content_type` out. Such a file stays JSON. */
function looksLikeJson(path: string, text: string): boolean {
  if (!path.endsWith('.json') && !/^\s*[[{]\s*["[{]/.test(text)) return false;
  try {
    parseValue(text);
    return true;
  } catch {
    return false;
  }
}
