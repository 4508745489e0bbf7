import type { Stats } from 'node:fs';
import type { JsonObject } from '../../values/json.ts';
import type { Environment } from '../module.ts';
import { findAccount } from './accounts.ts';
import { modeText } from './mode.ts';
import { readContext } from './selinux.ts';
import { canAccess, statusOf } from './status.ts';

export type FileState = 'absent' | 'link' | 'directory' | 'hard' | 'file';

/** The keys that Ansible adds to every result that names an existing `path` or `dest`. */
export function describePath(path: string, env: Environment): JsonObject {
  const status = canAccess(path) ? statusOf(path) : undefined;
  if (!status) return {};
  const { uid, gid, size } = status;
  return {
    uid,
    gid,
    owner: findAccount('passwd', uid, env)?.name ?? String(uid),
    group: findAccount('group', gid, env)?.name ?? String(gid),
    mode: modeText(status.mode),
    state: stateOf(status),
    secontext: readContext(path, env)?.join(':'),
    size,
  };
}

export function stateOf(status: Stats | undefined): FileState {
  if (!status) return 'absent';
  if (status.isSymbolicLink()) return 'link';
  if (status.isDirectory()) return 'directory';
  return status.nlink > 1 ? 'hard' : 'file';
}
