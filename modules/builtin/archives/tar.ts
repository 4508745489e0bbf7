import { type Archive, type Unpacking, unreadable } from './archive.ts';

/** How each kind of compression starts, in hex. tar itself chooses the decompressor. */
const HANDLERS = Object.entries({
  '1f8b': 'TgzArchive',
  '425a68': 'TarBzipArchive',
  fd377a58: 'TarXzArchive',
  '28b52ffd': 'TarZstdArchive',
});
const DIFFERENT =
  /: (?:(?:Mod time|Size|Symlink|File type) differs|Contents differ|Not linked to .*|(?:Warning: )?Cannot (?:stat|readlink|open): .*)$/;
/** GNU tar has this name where the system's own is another. */
const TAR = process.platform === 'linux' ? 'tar' : 'gtar';

/** A tar archive, or why the file is not one. */
export async function openTar({ path, dest, args, run }: Unpacking, magic: string): Promise<Archive | string> {
  const commandTo = (...action: string[]): string[] => [
    TAR,
    ...action,
    ...['-C', dest, '--force-local', '--quoting-style=literal', '--show-transformed-names'],
    ...args.extra_opts,
    ...args.exclude.map((glob) => `--exclude=${glob}`),
    ...['-f', path, '--'],
    ...args.include,
  ];
  const listing = await run(commandTo('--list'));
  if (listing.rc !== 0 || listing.stdout === '') return unreadable(TAR, listing);
  const isRoot = process.getuid?.() === 0;
  const matters = (line: string): boolean =>
    DIFFERENT.test(line) ||
    (line.endsWith(': Mode differs') && args.mode === undefined) ||
    (line.endsWith(': Uid differs') && isRoot && !args.owner && !args.extra_opts.includes('--no-same-owner')) ||
    (line.endsWith(': Gid differs') && isRoot && !args.group && !args.extra_opts.includes('--no-same-owner'));
  return {
    handler: HANDLERS.find(([start]) => magic.startsWith(start))?.[1] ?? 'TarArchive',
    members: listing.stdout
      .split('\n')
      .slice(0, -1)
      .map((name) => name.replace(/^\/+/, '')),
    command: commandTo('--extract', ...(args.keep_newer ? ['--keep-newer-files'] : [])),
    async differences(): Promise<string[]> {
      const { stdout, stderr } = await run(commandTo('--diff'));
      // With every component stripped, a name is empty.
      return `${stdout}\n${stderr}`.split('\n').filter((line) => matters(line) && !/^(?:\w+: )?: /.test(line));
    },
  };
}
