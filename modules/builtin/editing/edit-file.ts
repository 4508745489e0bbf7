import { readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { type FileAttributes, setAttributes } from '../../sdk/files/attributes.ts';
import { type Codec, codecFor } from '../../sdk/files/encoding.ts';
import { backUp, replaceFile } from '../../sdk/files/replace.ts';
import { realPath, statusOf, under } from '../../sdk/files/status.ts';
import { type ModuleContext, ModuleFailure } from '../../sdk/module.ts';
import type { JsonObject } from '../../values/json.ts';
import { validateContent } from '../copying/stage.ts';
import { makeFolders } from '../paths/folder.ts';
import { type Edit, TextDocument } from './document.ts';

export interface EditArguments extends FileAttributes {
  readonly path: string;
  readonly encoding: string;
  readonly backup: boolean;
  readonly validate?: string;
}

export interface Edited {
  readonly changed: boolean;
  readonly msg: string;
  readonly backup: string | undefined;
  /** The content's, then the attributes'. The first alone for a file that check mode would create. */
  readonly diff: JsonObject | [JsonObject, JsonObject];
}

const MAX_BYTES = 256 * 1024 * 1024;

/** The file that `lineinfile`, `blockinfile` or `replace` works on. A missing file reads as an empty one. */
export class EditedFile {
  readonly exists: boolean;
  readonly document: TextDocument;
  private readonly path: string;
  private readonly codec: Codec;
  private readonly saved: string;

  constructor(
    private readonly args: EditArguments,
    private readonly context: ModuleContext,
  ) {
    this.path = under(context.cwd, args.path);
    const status = statusOf(this.path, true);
    if (status?.isDirectory()) throw new ModuleFailure(`Path ${args.path} is a directory !`, { rc: 256 });
    if (status && status.size > MAX_BYTES)
      throw new ModuleFailure(`${args.path} is too large to edit: the limit is 256 MiB`);
    this.exists = status !== undefined;
    this.codec = codecFor(args.encoding);
    this.saved = status ? this.codec.decode(readFileSync(this.path)) : '';
    this.document = new TextDocument(this.saved);
  }

  /** Saves the edits, if they change anything, and sets the attributes. `message` says what the edits do. */
  async save(edits: readonly Edit[], message: string, evenIfEmpty = false): Promise<Edited> {
    const { args, context, path } = this;
    const after = this.document.apply(edits);
    const rewritten = after !== this.saved || (evenIfEmpty && !this.exists);
    const bytes = rewritten ? this.codec.encode(after) : undefined;
    const attributes = { before: {}, after: {} };
    let backup: string | undefined;
    let adjusted = false;
    if (bytes && !context.checkMode) {
      await validateContent(path, bytes, args, context, true);
      if (args.backup && this.exists) backup = backUp(path, context.env);
      makeFolders(dirname(path), {}, context);
      replaceFile(path, bytes, args, context, true, attributes);
      adjusted = Object.keys(attributes.after).length > 0;
    } else adjusted = setAttributes(realPath(path), args, context, attributes);
    const msg = [rewritten && message, adjusted && 'ownership, perms or SE linux context changed']
      .filter(Boolean)
      .join(' and ');
    const headers = (part: string): JsonObject => ({
      before_header: `${args.path} (${part})`,
      after_header: `${args.path} (${part})`,
    });
    const shown = (text: string): string => (context.diffMode ? Buffer.from(text).toString() : '');
    const diff: [JsonObject, JsonObject] = [
      { ...headers('content'), before: shown(this.saved), after: shown(after) },
      { ...headers('file attributes'), ...(adjusted && attributes) },
    ];
    return { changed: rewritten || adjusted, msg, backup, diff: context.checkMode && !this.exists ? diff[0] : diff };
  }
}
