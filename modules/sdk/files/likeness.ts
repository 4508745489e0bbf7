import { chmodSync, chownSync, type Stats, statSync, utimesSync } from 'node:fs';
import type { Environment } from '../module.ts';
import { PERMISSION_BITS } from './mode.ts';
import { errorCode } from './status.ts';
import { askTool } from './tool.ts';

/** Gives a new file the owner, mode, ACL and extended attributes of another, as far as this user may. */
export function copyRights(from: string, status: Stats, to: string, env: Environment): void {
  const { uid, gid, mode } = status;
  for (const [user, group] of [
    [-1, gid],
    [uid, -1],
  ] as const) {
    try {
      chownSync(to, user, group);
    } catch (error) {
      // Only root may give a file away.
      if (errorCode(error) !== 'EPERM') throw error;
    }
  }
  // cp would wait for a pipe's writer.
  if (status.isFile()) copyAttributes('mode,xattr', from, to, env);
  chmodSync(to, mode & PERMISSION_BITS);
}

export function copyTimes(from: string, to: string): void {
  const { atimeMs, mtimeMs } = statSync(from);
  utimesSync(to, atimeMs / 1000, mtimeMs / 1000);
}

/** Node has no call for these. To GNU cp, an ACL is part of the mode. Ansible keeps them only on Linux. */
export function copyAttributes(which: 'xattr' | 'mode,xattr', from: string, to: string, env: Environment): void {
  if (process.platform === 'linux') askTool(['cp', '--attributes-only', `--preserve=${which}`, '--', from, to], env);
}
