import { dirname, join } from 'node:path';
import { type Arguments, spec } from '#generated/specs/get_url.js';
import { setAttributes } from '../sdk/files/attributes.ts';
import { describePath } from '../sdk/files/describe.ts';
import { digest, md5sum } from '../sdk/files/digest.ts';
import { realPath, statusOf, under } from '../sdk/files/status.ts';
import { withTemporaryFolder } from '../sdk/files/temporary.ts';
import { describeFailure, describeReply, type Reply, sendRequest, withoutCredentials } from '../sdk/http/request.ts';
import { defineModule, type ModuleContext, ModuleFailure, type ModuleResult } from '../sdk/module.ts';
import { secondsSince } from '../values/clock.ts';
import { placeFile } from './copying/place.ts';
import { type Checksum, readChecksum } from './web/checksum.ts';
import { destinationFor, httpOptions, saveBody } from './web/options.ts';

export default defineModule(spec, async (args, context) => {
  const start = Date.now();
  const dest = under(context.cwd, args.dest);
  let outcome: ModuleResult;
  try {
    outcome = await ensure(dest, args, context);
  } catch (error) {
    context.signal.throwIfAborted();
    outcome =
      error instanceof ModuleFailure ? { ...error.result, msg: error.message } : { msg: describeFailure(error) };
    outcome.failed = true;
  }
  const result = { url: withoutCredentials(args.url), dest, checksum_src: null, checksum_dest: null, ...outcome };
  return { ...result, elapsed: secondsSince(start), ...describePath(result.dest, context.env) };
});

async function ensure(dest: string, args: Arguments, context: ModuleContext): Promise<ModuleResult> {
  const expected = args.checksum ? await readChecksum(args.checksum, args.url, httpOptions(args, context)) : undefined;
  const existing = statusOf(dest, true);
  const isKnown = expected && existing?.isFile();
  if (isKnown && !args.force && digest({ from: dest }, expected.algorithm) === expected.hex) {
    const changed = setAttributes(realPath(dest), args, context);
    return { changed, msg: `file already exists${changed ? ' but file attributes changed' : ''}` };
  }
  const staging = stagingRoot(args, context);
  const options = httpOptions({ ...args, force: args.force || Boolean(isKnown) }, context, dest);
  // With nothing to compare it with, check mode has no need of the content.
  const onlyAsks = context.checkMode && !existing;
  context.progress?.(`downloading ${withoutCredentials(args.url)}`);
  const reply = await sendRequest(args.url, { ...options, method: onlyAsks ? 'HEAD' : 'GET' });
  const answer = { status_code: reply.url.startsWith('file:') ? null : reply.status, msg: describeReply(reply) };
  if (reply.status === 200 && !onlyAsks) {
    const keep = (folder: string): Promise<ModuleResult> =>
      download(reply, join(folder, 'download'), destinationFor(dest, reply), expected, args, context);
    return { ...answer, ...(await withTemporaryFolder(staging ? { TMPDIR: staging } : context.env, keep)) };
  }
  reply.body.destroy();
  if (reply.status === 304) return { ...answer, changed: setAttributes(realPath(dest), args, context) };
  if (reply.status === 200) return { ...answer, changed: true };
  throw new ModuleFailure('Request failed', { status_code: reply.status, response: answer.msg });
}

async function download(
  reply: Reply,
  staged: string,
  dest: string,
  expected: Checksum | undefined,
  args: Arguments,
  context: ModuleContext,
): Promise<ModuleResult> {
  await saveBody(reply, staged);
  const content = { from: staged };
  const actual = expected && digest(content, expected.algorithm);
  if (expected && actual !== expected.hex) {
    throw new ModuleFailure(`The checksum for ${reply.url} did not match ${expected.hex}; it was ${actual}.`, {
      checksum_src: digest(content),
    });
  }
  if (dest.endsWith('/') || !statusOf(dirname(dest), true)) {
    throw new ModuleFailure(`Destination ${dest.endsWith('/') ? dest : dirname(dest)} does not exist`, {
      checksum_src: digest(content),
    });
  }
  const checksum_dest = statusOf(dest, true)?.isFile() ? digest({ from: dest }) : null;
  const { changed, checksum, backup_file } = await placeFile(
    dest,
    content,
    { ...args, follow: true },
    { ...context, diffMode: false },
  );
  return {
    changed,
    dest,
    src: staged,
    backup_file,
    checksum_src: checksum,
    checksum_dest,
    md5sum: md5sum(content),
  };
}

function stagingRoot({ tmp_dest }: Arguments, { cwd }: ModuleContext): string | undefined {
  if (!tmp_dest) return undefined;
  const status = statusOf(under(cwd, tmp_dest), true);
  if (status?.isDirectory()) return under(cwd, tmp_dest);
  throw new ModuleFailure(
    `${tmp_dest} ${status ? 'is a file but should be a directory' : 'directory does not exist'}.`,
  );
}
