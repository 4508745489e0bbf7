import { constants } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { spec } from '#generated/specs/fetch.js';
import { placeFile } from '../../../modules/builtin/copying/place.ts';
import { makeFolders } from '../../../modules/builtin/paths/folder.ts';
import { md5sum } from '../../../modules/sdk/files/digest.ts';
import { canAccess, statusOf, under } from '../../../modules/sdk/files/status.ts';
import { defineModule, ModuleFailure } from '../../../modules/sdk/module.ts';
import { expandPath } from '../../../modules/sdk/paths.ts';
import { runModule } from '../../../modules/sdk/run.ts';
import { str } from '../../../modules/values/text.ts';
import { type Dict, dictOf } from '../../../modules/values/value.ts';
import type { ActionContext } from '../action.ts';
import { callModule } from '../launch/call.ts';

/** Reads under the task's `become`, through `slurp`, and writes as the user who runs the playbook. */
export function fetch(raw: Dict, context: ActionContext): Promise<Dict> {
  const { templar } = context;
  const save = defineModule(spec, async (args, moduleContext) => {
    if (context.checkMode) return { skipped: true, msg: 'fetch is skipped in check mode' };
    const source = under(context.cwd, expandPath(args.src, context.env));
    const direct = !context.launcher.become && canAccess(source, constants.R_OK) && statusOf(source, true)?.isFile();
    const read: Dict = direct ? new Map() : await callModule('slurp', dictOf({ src: args.src }), context);
    if (read.get('failed')) {
      const msg = reword(str(read.get('msg') ?? ''));
      if (args.fail_on_missing) throw new ModuleFailure(msg);
      return { file: args.src, msg: `${msg}, not transferring, ignored` };
    }
    const file = str(read.get('source') ?? expandPath(args.src, context.env));
    const base = resolve(templar.surroundings.baseDirectory, args.dest);
    let dest = args.dest.endsWith('/') ? join(base, basename(file)) : base;
    // Resolving the source from the root keeps `..` from leading out of the host's folder.
    if (!args.flat)
      dest = join(base, str((await templar.variable('inventory_hostname')) ?? 'localhost'), resolve('/', file));
    else if (statusOf(dest, true)?.isDirectory()) {
      throw new ModuleFailure('dest is an existing directory: end it with / to put the file inside');
    }
    const content = direct ? { from: source } : Buffer.from(str(read.get('content') ?? ''), 'base64');
    makeFolders(dirname(dest), {}, context);
    const { changed, checksum } = await placeFile(
      dest,
      content,
      { follow: true },
      { ...moduleContext, diffMode: false },
    );
    return {
      changed,
      file,
      dest,
      checksum,
      md5sum: md5sum(content),
      ...(changed && { remote_checksum: checksum, remote_md5sum: null }),
    };
  });
  return runModule(save, raw, context);
}

function reword(message: string): string {
  if (message.startsWith('File not found')) return 'the remote file does not exist';
  return message.startsWith('Source is a directory')
    ? 'remote file is a directory, and fetch takes only files'
    : message;
}
