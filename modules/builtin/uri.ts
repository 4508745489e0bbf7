import { join } from 'node:path';
import { type Arguments, spec } from '#generated/specs/uri.js';
import { describePath } from '../sdk/files/describe.ts';
import { bytesOf, type Content } from '../sdk/files/replace.ts';
import { canAccess, under } from '../sdk/files/status.ts';
import { withTemporaryFolder } from '../sdk/files/temporary.ts';
import {
  describeFailure,
  describeReply,
  type HttpOptions,
  isSuccess,
  type Reply,
  readBody,
  sendRequest,
  withoutCredentials,
} from '../sdk/http/request.ts';
import { defineModule, type ModuleContext, ModuleFailure, type ModuleResult } from '../sdk/module.ts';
import { secondsSince } from '../values/clock.ts';
import { parseValue } from '../values/json-parse.ts';
import { placeFile } from './copying/place.ts';
import { uploadedFile } from './copying/upload.ts';
import { BODY_FORMATS, FORM } from './web/body.ts';
import { destinationFor, httpOptions, saveBody } from './web/options.ts';

export default defineModule(spec, async (args, context) => {
  if (context.checkMode) return { skipped: true, msg: 'This action (uri) does not support check mode.' };
  const { creates, removes, status_code: accepted } = args;
  const exists = (path: string): boolean => canAccess(under(context.cwd, path));
  const reason =
    (creates && exists(creates) && `'${creates}' exists`) ||
    (removes && !exists(removes) && `'${removes}' does not exist`);
  if (reason) return { stdout: `skipped, since ${reason}`, stdout_lines: [`skipped, since ${reason}`] };
  const options = requestOf(args, context);
  const start = Date.now();
  let result: ModuleResult;
  try {
    const reply = await sendRequest(args.url, options);
    result = { ...replyFacts(reply), ...(await consume(reply, args, context)) };
  } catch (error) {
    if (error instanceof ModuleFailure) throw error;
    context.signal.throwIfAborted();
    const content = args.return_content ? '' : undefined;
    result = { status: -1, url: withoutCredentials(args.url), redirected: false, msg: describeFailure(error), content };
  }
  result.elapsed = secondsSince(start);
  if (accepted.includes(Number(result.status))) return result;
  return {
    ...result,
    failed: true,
    msg: `Status code was ${result.status} and not [${accepted.join(', ')}]: ${result.msg}`,
  };
});

function requestOf(args: Arguments, context: ModuleContext): HttpOptions {
  const { cwd } = context;
  const { src, follow_redirects: follow } = args;
  const method = args.method.toUpperCase();
  if (!/^[A-Z]+$/.test(method)) throw new ModuleFailure('method must be one word of letters, such as GET');
  if (src && !args._upload && !canAccess(under(cwd, src)))
    throw new ModuleFailure(`Unable to open source file ${src}`, { elapsed: 0 });
  const written = BODY_FORMATS[args.body_format](args.body ?? null, cwd);
  const body = src ? uploadedFile(args._upload, src, cwd) : written?.content;
  const type = body !== undefined && { 'Content-Type': written?.type ?? FORM };
  const shared = httpOptions(args, context, args.dest && under(cwd, args.dest));
  return {
    ...shared,
    method,
    body,
    // Only the type that was written here names the boundary.
    headers: { ...type, ...shared.headers, ...(args.body_format === 'form-multipart' && type) },
    redirects: follow === 'yes' ? 'all' : follow === 'no' ? 'none' : follow,
    caPath: args.ca_path && under(cwd, args.ca_path),
    unixSocket: args.unix_socket && under(cwd, args.unix_socket),
  };
}

function replyFacts(reply: Reply): ModuleResult {
  const { status, url, redirected, headers, cookies } = reply;
  const named = Object.entries(headers).map(([name, value]) => [name.replaceAll('-', '_'), value]);
  return {
    // A server does not get to say that the task failed, or to set facts.
    ...Object.fromEntries(
      named.filter(
        ([name]) =>
          !/^(?:changed|failed|skipped|unreachable|rc|diff|warnings|json|content|_.*|ansible_.*)$/.test(name ?? ''),
      ),
    ),
    ...(headers.location && URL.canParse(headers.location, url) && { location: new URL(headers.location, url).href }),
    ...(isSuccess(reply) && { cookies, cookies_string: Array.from(cookies, (pair) => pair.join('=')).join('; ') }),
    status,
    url,
    redirected,
    msg: describeReply(reply),
  };
}

async function consume(reply: Reply, args: Arguments, context: ModuleContext): Promise<ModuleResult> {
  const path = args.dest && destinationFor(under(context.cwd, args.dest), reply);
  if (!path) return contentFacts(await readBody(reply), reply, args);
  return withTemporaryFolder(context.env, async (folder) => {
    const content = { from: join(folder, 'body') };
    await saveBody(reply, content.from);
    const changed = args.status_code.includes(reply.status) && reply.status !== 304;
    if (changed) await placeFile(path, content, { ...args, follow: true }, context);
    return { ...contentFacts(content, reply, args), changed, path, ...describePath(path, context.env) };
  });
}

function contentFacts(body: Content, { headers }: Reply, { return_content }: Arguments): ModuleResult {
  const type = headers['content-type'] ?? '';
  const isJson = /^[\w-]+\/(?:[^;]*\+)?(?:json|javascript)\s*(?:[;,]|$)/i.test(type);
  if (!isJson && !return_content) return {};
  const charset = /\bcharset="?([\w-]+)/i.exec(type)?.[1];
  const bytes = bytesOf(body);
  const text = unlessInvalid(() => new TextDecoder(charset).decode(bytes)) ?? bytes.toString();
  return {
    content: return_content ? text : undefined,
    json: isJson ? unlessInvalid(() => parseValue(text)) : undefined,
  };
}

/** A server may name a charset that does not exist, or call something JSON that is not. */
function unlessInvalid<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
