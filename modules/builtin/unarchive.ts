import { constants, statSync } from 'node:fs';
import { dirname, join, normalize } from 'node:path';
import { type Arguments, spec } from '#generated/specs/unarchive.js';
import { setAttributes } from '../sdk/files/attributes.ts';
import { describePath } from '../sdk/files/describe.ts';
import { readChunks } from '../sdk/files/replace.ts';
import { canAccess, realPath, statusOf, under } from '../sdk/files/status.ts';
import { withTemporaryFolder } from '../sdk/files/temporary.ts';
import { defineModule, type ModuleContext, ModuleFailure, type ModuleResult } from '../sdk/module.ts';
import { InputError } from '../values/errors.ts';
import type { Archive, Unpacking } from './archives/archive.ts';
import { openTar } from './archives/tar.ts';
import { openZip } from './archives/zip.ts';
import { launch } from './commands/launch.ts';
import { withStagedFile } from './copying/stage.ts';
import { uploadedFile } from './copying/upload.ts';

const ZIP_MAGIC = '504b';

export default defineModule(spec, (args, context) => {
  const { src, creates } = args;
  if (creates && canAccess(under(context.cwd, creates)))
    return { skipped: true, msg: `skipped, since ${creates} exists` };
  if (!statusOf(under(context.cwd, args.dest), true)?.isDirectory())
    throw new ModuleFailure(`dest '${args.dest}' must be an existing dir`);
  if (src.includes('://'))
    return withTemporaryFolder(context.env, (folder) => unpackUrl(join(folder, 'archive'), args, context));
  const content = args._upload ? uploadedFile(args._upload, src, context.cwd) : { from: under(context.cwd, src) };
  if (typeof content === 'object' && 'from' in content) return unpack(content.from, args, context);
  return withStagedFile(src, content, {}, context, (path) => unpack(path, args, context));
});

async function unpackUrl(path: string, args: Arguments, context: ModuleContext): Promise<ModuleResult> {
  const { describeFailure, describeReply, isSuccess, sendRequest, withoutCredentials } = await import(
    '../sdk/http/request.ts'
  );
  const { saveBody } = await import('./web/options.ts');
  const src = withoutCredentials(args.src);
  context.progress?.(`downloading ${src}`);
  try {
    const reply = await sendRequest(args.src, {
      ...context,
      validateCerts: args.validate_certs,
      headers: { 'User-Agent': 'ansible-httpget' },
    });
    await saveBody(reply, path);
    if (!isSuccess(reply)) throw new InputError(describeReply(reply));
  } catch (error) {
    throw new ModuleFailure(`Failure downloading ${src}, ${describeFailure(error)}`);
  }
  return unpack(path, { ...args, src }, context);
}

async function unpack(path: string, args: Arguments, context: ModuleContext): Promise<ModuleResult> {
  const dest = under(context.cwd, args.dest);
  // tar's messages are read, so they must be in English.
  const env = { ...context.env, LC_ALL: 'C.UTF-8', LANGUAGE: 'C' };
  const run: Unpacking['run'] = (argv) => launch(argv, { ...context, env });
  const archive = await open({ path, dest, args, run });
  const { handler, members, command } = archive;
  if (context.checkMode && handler !== 'ZipArchive') {
    return { skipped: true, msg: 'remote module (unarchive) does not support check mode when using gtar' };
  }
  const differences = await archive.differences();
  const result: ModuleResult = { handler, dest, src: args.src, files: args.list_files ? members : undefined };
  if (differences.length > 0 && context.diffMode) result.diff = { prepared: `${differences.join('\n')}\n` };
  if (differences.length > 0 && !context.checkMode) {
    const { rc, stdout: out, stderr: err } = await run(command);
    result.extract_results = { cmd: command, rc, out, err };
    if (rc !== 0) throw new ModuleFailure(`failed to unpack ${args.src} to ${dest}: ${err.trim()}`, result);
  }
  const adjusted = pathsOf(members, dest).filter((member) => setAttributes(member, args, context));
  return { ...result, changed: differences.length + adjusted.length > 0, ...describePath(dest, context.env) };
}

async function open(unpacking: Unpacking): Promise<Archive> {
  const { path, args } = unpacking;
  if (!canAccess(path)) throw new ModuleFailure(`Source '${args.src}' does not exist`);
  if (!canAccess(path, constants.R_OK)) throw new ModuleFailure(`Source '${args.src}' not readable`);
  if (statSync(path).isDirectory()) throw new ModuleFailure(`Source '${args.src}' is a directory, not an archive`);
  const [start] = readChunks(path);
  if (!start) throw new ModuleFailure(`Invalid archive '${args.src}', the file is 0 bytes`);
  const magic = start.toString('hex', 0, 4);
  const archive = await (magic.startsWith(ZIP_MAGIC) ? openZip(unpacking) : openTar(unpacking, magic));
  if (typeof archive !== 'string') return archive;
  throw new ModuleFailure(
    `Failed to find handler for "${args.src}". It must be a tar or zip archive, with tar or unzip on PATH.\n${archive}`,
  );
}

/** The members and their top folders, innermost first. None that leads out of `dest` is among them. */
function pathsOf(members: readonly string[], dest: string): string[] {
  const root = realPath(dest);
  const names = new Set(
    members.flatMap((name) => [name, name.split('/')[0] ?? '']).map((name) => normalize(`./${name}/.`)),
  );
  const isInside = (name: string): boolean =>
    name === '.' || `${realPath(dirname(join(root, name)))}/`.startsWith(join(root, '/'));
  return [...names]
    .filter(isInside)
    .sort()
    .reverse()
    .map((name) => join(root, name));
}
