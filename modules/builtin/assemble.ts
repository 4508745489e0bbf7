import { spec } from '#generated/specs/assemble.js';
import { describePath } from '../sdk/files/describe.ts';
import { md5sum } from '../sdk/files/digest.ts';
import { bytesOf } from '../sdk/files/replace.ts';
import { statusOf, under } from '../sdk/files/status.ts';
import { defineModule, ModuleFailure } from '../sdk/module.ts';
import { compileRegex } from '../values/regex/index.ts';
import { patiently } from '../values/regex/patience.ts';
import { placeFile } from './copying/place.ts';
import { listSource, receive, type SourceItem } from './copying/upload.ts';

const ESCAPES: Readonly<Record<string, string>> = { n: '\n', r: '\r', t: '\t', '\\': '\\' };

export default defineModule(spec, async (args, context) => {
  const { src } = args;
  const pattern = compileRegex(args.regexp ?? '');
  const delimiter = args.delimiter
    ?.replace(/\\([nrt\\])/g, (written, letter) => ESCAPES[letter] ?? written)
    .replace(/(?<=[^\n])$/, '\n');
  const files = (args._upload ? receive(args._upload) : listFolder(src, context.cwd))
    .filter((entry) => entry.kind === 'file')
    .filter(({ path }) => !path.includes('/') && !(args.ignore_hidden && path.startsWith('.')));
  const pieces: Uint8Array[] = [];
  for (const entry of await patiently(context, () => files.filter(({ path }) => pattern.search(path)))) {
    const previous = pieces.at(-1);
    if (previous) pieces.push(Buffer.from((previous.at(-1) === 0x0a ? '' : '\n') + (delimiter ?? '')));
    pieces.push(bytesOf(entry.content));
  }
  const content = Buffer.concat(pieces);
  const { written: _written, ...placed } = await placeFile(
    under(context.cwd, args.dest),
    content,
    { ...args, sourceName: src },
    context,
  );
  return { ...placed, src, md5sum: md5sum(content), msg: 'OK', ...describePath(placed.dest, context.env) };
});

function listFolder(src: string, cwd: string): SourceItem[] {
  const status = statusOf(under(cwd, src), true);
  if (!status?.isDirectory())
    throw new ModuleFailure(`Source (${src}) ${status ? 'is not a directory' : 'does not exist'}`);
  return listSource(`${under(cwd, src)}/`, true);
}
