import type { Stats } from 'node:fs';
import { findAccount } from '../../sdk/files/accounts.ts';
import { PERMISSION_BITS } from '../../sdk/files/mode.ts';
import type { Environment } from '../../sdk/module.ts';
import { Float } from '../../values/value.ts';

/** From the lowest bit up. The sticky bit has no name. */
const BIT_NAMES = ['xoth', 'woth', 'roth', 'xgrp', 'wgrp', 'rgrp', 'xusr', 'wusr', 'rusr', '', 'isgid', 'isuid'];

/** What `stat` and `find` both say of a path. */
export function statusFacts(path: string, status: Stats, env: Environment): Record<string, unknown> {
  const { uid, gid, size, dev, nlink, mode } = status;
  return {
    path,
    mode: (mode & PERMISSION_BITS).toString(8).padStart(4, '0'),
    isdir: status.isDirectory(),
    ischr: status.isCharacterDevice(),
    isblk: status.isBlockDevice(),
    isreg: status.isFile(),
    isfifo: status.isFIFO(),
    islnk: status.isSymbolicLink(),
    issock: status.isSocket(),
    uid,
    gid,
    size,
    inode: Number.isSafeInteger(status.ino) ? status.ino : BigInt(status.ino),
    dev,
    nlink,
    atime: new Float(status.atimeMs / 1000),
    mtime: new Float(status.mtimeMs / 1000),
    ctime: new Float(status.ctimeMs / 1000),
    pw_name: findAccount('passwd', uid, env)?.name,
    gr_name: findAccount('group', gid, env)?.name,
    ...Object.fromEntries(BIT_NAMES.flatMap((name, bit) => (name ? [[name, (mode & (1 << bit)) !== 0]] : []))),
  };
}
