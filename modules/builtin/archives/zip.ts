import { readlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import { crc32 } from 'node:zlib';
import { matchesGlob } from '../../sdk/files/glob.ts';
import { chunksOf } from '../../sdk/files/replace.ts';
import { statusOf } from '../../sdk/files/status.ts';
import { type Archive, type Unpacking, unreadable } from './archive.ts';

interface Member {
  readonly name: string;
  readonly crc: number;
  readonly modifiedMs: number;
  /** As `ls -l` shows them, where the archive was made on Unix. */
  readonly rights: string | undefined;
}

/** A row of `unzip -v`, and one of `unzip -Z -T`. */
const SUM_ROW = /^ *\d+ +\S+ +\d+ +\S+ +\S+ +\S+ +([\da-f]{8}) {2}.*$/gm;
const INFO_ROW = /^(\S+) +\d+\.\d+ (\w+) +\d+ \S+ \S+ (\d{4})(\d\d)(\d\d)\.(\d\d)(\d\d)(\d\d) (.*)$/gm;

/** A zip archive, or why the file is not one. */
export async function openZip({ path, dest, args, run }: Unpacking): Promise<Archive | string> {
  // unzip reads the archive's own name as a glob.
  const file = path.replace(/[[*?]/g, '[$&]');
  const [sums, info] = await Promise.all([run(['unzip', '-v', file]), run(['unzip', '-Z', '-T', file])]);
  if (sums.rc > 1) return unreadable('unzip', sums);
  const crcs = Array.from(sums.stdout.matchAll(SUM_ROW), ([, hex = '']) => Number.parseInt(hex, 16));
  const flattens = args.extra_opts.includes('-j');
  const isWanted = ({ name }: Member): boolean =>
    (args.include.length === 0 || args.include.some((glob) => matchesGlob(name, glob))) &&
    !args.exclude.some((glob) => matchesGlob(name, glob)) &&
    !(flattens && name.endsWith('/'));
  const members = Array.from(
    info.stdout.matchAll(INFO_ROW),
    ([, rights, system, year, month, day, hour, minute, second, name = ''], index): Member => ({
      name,
      crc: crcs[index] ?? 0,
      modifiedMs: Date.parse(`${year}-${month}-${day}T${hour}:${minute}:${second}`),
      rights: system === 'unx' ? rights : undefined,
    }),
  )
    .filter(isWanted)
    .map((member) => (flattens ? { ...member, name: basename(member.name) } : member));
  const excluded = args.exclude.length > 0 ? ['-x', ...args.exclude] : [];
  return {
    handler: 'ZipArchive',
    members: members.map(({ name }) => name),
    command: [
      'unzip',
      args.keep_newer ? '-uo' : '-o',
      ...args.extra_opts,
      file,
      ...args.include,
      ...excluded,
      '-d',
      dest,
    ],
    differences: async () =>
      members.flatMap((member) => {
        const difference = compare(member, join(dest, member.name), args);
        return difference ? [`${member.name}: ${difference}`] : [];
      }),
  };
}

function compare({ name, crc, modifiedMs, rights }: Member, path: string, args: Unpacking['args']): string | undefined {
  const status = statusOf(path);
  if (!status) return 'Missing';
  if (name.endsWith('/') || status.isDirectory()) return name.endsWith('/') ? undefined : 'File type differs';
  if (args.keep_newer && status.mtimeMs >= modifiedMs) return undefined;
  let sum = 0;
  for (const chunk of chunksOf(status.isSymbolicLink() ? readlinkSync(path) : { from: path })) sum = crc32(chunk, sum);
  if (sum !== crc) return 'Contents differ';
  // A zip archive keeps times in steps of two seconds.
  if (status.isFile() && Math.abs(status.mtimeMs - modifiedMs) > 2000) return 'Mod time differs';
  if (args.mode !== undefined || !rights?.startsWith('-')) return undefined;
  const bits = Number.parseInt(
    rights
      .slice(1)
      .replace(/[^-ST]/g, '1')
      .replace(/\D/g, '0'),
    2,
  );
  return bits === (status.mode & 0o777) ? undefined : 'Mode differs';
}
